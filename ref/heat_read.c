#include <classay/ref/heat.h>

#include "bytes.h"
#include "heat_format.h"
#include "heat_text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A token is the longest prefix that fits, so the reader needs one byte of look-ahead. It buffers
 * only bytes that must belong to the world, so as not to wait for, or take, what follows a
 * valid one. */
typedef struct {
    FILE *file;
    int next;
    classay_text unread;  /* the part of the buffer that comes after `next` */
    size_t bytes_to_come; /* at least */
    char token[512];
    size_t length;
    bool binary;
    classay_error *error;
    char buffer[4 * BLOCK_CELLS];
} reader;

static void advance(reader *in)
{
    if (in->unread.at == in->unread.end) {
        const size_t wanted = at_most(in->bytes_to_come + 1, sizeof in->buffer);
        in->unread =
            (classay_text){in->buffer, in->buffer + fread(in->buffer, 1, wanted, in->file)};
    }
    in->next = in->unread.at == in->unread.end ? EOF : (unsigned char)*in->unread.at++;
}

static void start_token(reader *in)
{
    while (is_space(in->next))
        advance(in);
    in->length = 0;
    in->token[0] = '\0';
}

static bool token_is_full(const reader *in)
{
    return in->length == sizeof in->token - 1;
}

static bool take_if(reader *in, bool wanted)
{
    if (!wanted || token_is_full(in))
        return false;
    in->token[in->length++] = (char)in->next;
    in->token[in->length] = '\0';
    advance(in);
    return true;
}

static bool take_either(reader *in, int a, int b)
{
    return take_if(in, in->next == a || in->next == b);
}

static bool take_digits(reader *in)
{
    bool any = false;
    while (take_if(in, in->next >= '0' && in->next <= '9'))
        any = true;
    return any;
}

static const char *read_word(reader *in)
{
    start_token(in);
    while (take_if(in, in->next > 0 && !is_space(in->next)))
        continue;
    return in->token;
}

static bool read_unsigned(reader *in, uint32_t *value)
{
    start_token(in);
    const bool has_sign = take_either(in, '+', '-');
    if (!take_digits(in) || token_is_full(in))
        return false;
    const unsigned long long magnitude = strtoull(in->token + has_sign, NULL, 10);
    *value = in->token[0] == '-' ? -(uint32_t)magnitude : (uint32_t)magnitude;
    return magnitude <= UINT32_MAX;
}

static bool read_real(reader *in, float *value)
{
    start_token(in);
    take_either(in, '+', '-');
    const bool has_whole_part = take_digits(in);
    const bool has_fraction = take_if(in, in->next == '.') && take_digits(in);
    if (!has_whole_part && !has_fraction)
        return false;
    if (take_either(in, 'e', 'E')) {
        take_either(in, '+', '-');
        if (!take_digits(in))
            return false;
    }
    *value = strtof(in->token, NULL);
    return !token_is_full(in) && !isinf(*value);
}

/* Refuses the file, saying what stands where `wanted` should. */
static classay_status refuse(reader *in, const char *wanted)
{
    if (ferror(in->file))
        return CLASSAY_FAIL(in->error, CLASSAY_IO_ERROR, "cannot read the world: %s",
                            strerror(errno));
    if (in->binary ? feof(in->file) : in->next == EOF && in->length == 0)
        return CLASSAY_FAIL(in->error, CLASSAY_BAD_FILE, "the world ends before %s", wanted);

    while (take_if(in, in->next != EOF && !is_space(in->next)))
        continue;
    for (size_t i = 0; i < in->length; i++)
        if (in->token[i] < ' ' || in->token[i] > '~')
            in->token[i] = '?';
    return CLASSAY_FAIL(in->error, CLASSAY_BAD_FILE, "the world has \"%.40s\" in place of %s",
                        in->token, wanted);
}

static classay_status refuse_cell(reader *in, const classay_world *world, size_t i,
                                  const char *part)
{
    char wanted[96];
    snprintf(wanted, sizeof wanted, "the %s of the cell at x=%zu, y=%zu", part, i % world->width,
             i / world->width);
    return refuse(in, wanted);
}

static classay_status read_header(reader *in, classay_world *world)
{
    const char *magic = read_word(in);
    if (strncmp(magic, "\xff\xfe", 2) == 0 || strncmp(magic, "\xfe\xff", 2) == 0)
        return CLASSAY_FAIL(in->error, CLASSAY_BAD_FILE,
                            "the world is saved as UTF-16; save it as UTF-8 or ASCII");
    if (strncmp(magic, "\xef\xbb\xbf", 3) == 0) /* an editor's byte-order mark */
        magic = in->length == 3 ? read_word(in) : magic + 3;
    const bool binary = strcmp(magic, BINARY_MAGIC) == 0;
    if (!binary && strcmp(magic, TEXT_MAGIC) != 0)
        return refuse(in, "the word " TEXT_MAGIC " or " BINARY_MAGIC);

    if (!read_unsigned(in, &world->width))
        return refuse(in, "the width");
    if (!read_unsigned(in, &world->height))
        return refuse(in, "the height");
    if (!read_real(in, &world->alpha) || (!is_space(in->next) && in->next != '-'))
        return refuse(in, "alpha");
    in->binary = binary;
    if (classay_heat_check_size(world->width, world->height, in->error) == CLASSAY_OK)
        return CLASSAY_OK;
    if (in->error)
        in->error->status = CLASSAY_BAD_FILE;
    return CLASSAY_BAD_FILE;
}

typedef enum { KINDS, TEMPERATURES } section;
static const char *const section_names[] = {"kind", "temperature"};

/* A cell's kind, or the bits of its temperature. */
typedef union {
    uint32_t word;
    float real;
} cell_value;

static bool is_valid(section part, cell_value value)
{
    /* As in the coursework, NaN passes. */
    return part == KINDS ? value.word <= CLASSAY_INSULATOR : !(value.real < 0 || value.real > 1);
}

static classay_status refuse_value(reader *in, const classay_world *world, section part, size_t i,
                                   cell_value value)
{
    const size_t x = i % world->width;
    const size_t y = i / world->width;
    return part == KINDS
               ? CLASSAY_FAIL(in->error, CLASSAY_BAD_FILE,
                              "the cell at x=%zu, y=%zu has kind %" PRIu32 ", not 0, 1 or 2", x, y,
                              value.word)
               : CLASSAY_FAIL(in->error, CLASSAY_BAD_FILE,
                              "the cell at x=%zu, y=%zu has temperature %.9g, outside 0 to 1", x, y,
                              (double)value.real);
}

static inline classay_status store_cell(reader *in, classay_world *world, section part, size_t i,
                                        cell_value value)
{
    if (part == KINDS)
        world->kinds[i] = (uint8_t)value.word;
    else
        world->temperatures[i] = value.real;
    return is_valid(part, value) ? CLASSAY_OK : refuse_value(in, world, part, i, value);
}

static classay_status read_text_cells(reader *in, classay_world *world, section part, size_t cells)
{
    advance(in);
    classay_status status = CLASSAY_OK;
    for (size_t i = 0; i < cells && status == CLASSAY_OK; i++) {
        if (is_space(in->next))
            i += part == KINDS
                     ? classay_scan_kinds(&in->unread, world->kinds + i, cells - i)
                     : classay_scan_temperatures(&in->unread, world->temperatures + i, cells - i);
        if (i == cells)
            break;
        in->bytes_to_come = 2 * (cells - i - 1);
        cell_value value;
        const bool parsed =
            part == KINDS ? read_unsigned(in, &value.word) : read_real(in, &value.real);
        if (!parsed || in->next == ',') /* blame a decimal comma on its own cell */
            return refuse_cell(in, world, i, section_names[part]);
        status = store_cell(in, world, part, i, value);
    }
    in->bytes_to_come = 0;
    return status;
}

static classay_status read_binary_cells(reader *in, classay_world *world, section part,
                                        size_t cells)
{
    classay_status status = CLASSAY_OK;
    for (size_t start = 0; start < cells && status == CLASSAY_OK; start += BLOCK_CELLS) {
        uint8_t *block = (uint8_t *)in->buffer;
        const size_t wanted = at_most(cells - start, BLOCK_CELLS);
        const size_t got = fread(block, 4, wanted, in->file);
        if (got < wanted)
            return refuse_cell(in, world, start + got, section_names[part]);
        for (size_t i = 0; i < got && status == CLASSAY_OK; i++)
            status = store_cell(in, world, part, start + i, (cell_value){load_le32(block + 4 * i)});
    }
    advance(in);
    return status;
}

/* Memory is touched only as cells arrive, so a short file with a huge header costs nothing. */
static classay_status read_section(reader *in, classay_world *world, section part)
{
    start_token(in);
    if (in->next != '-')
        return refuse(in, part == KINDS ? "the \"-\" that starts the kinds"
                                        : "the \"-\" that starts the temperatures");

    const size_t cells = (size_t)world->width * world->height;
    if (part == KINDS)
        world->kinds = malloc(cells + 1);
    else
        world->temperatures = malloc((cells + 1) * sizeof(float));
    if (part == KINDS ? !world->kinds : !world->temperatures)
        return CLASSAY_FAIL(in->error, CLASSAY_OUT_OF_MEMORY, "no memory for %zu cells", cells);
    return in->binary ? read_binary_cells(in, world, part, cells)
                      : read_text_cells(in, world, part, cells);
}

classay_status classay_world_read(FILE *file, classay_world *world, classay_error *error)
{
    *world = (classay_world){0};
    reader in = {.file = file, .next = ' ', .error = error};
    classay_status status = read_header(&in, world);
    if (status == CLASSAY_OK)
        status = read_section(&in, world, KINDS);
    if (status == CLASSAY_OK)
        status = read_section(&in, world, TEMPERATURES);
    if (status == CLASSAY_OK && (strcmp(read_word(&in), END_WORD) != 0 || in.next == '\0'))
        status = refuse(&in, "the word " END_WORD);
    if (status != CLASSAY_OK)
        classay_world_free(world);
    return status;
}
