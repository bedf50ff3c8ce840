#include "npy.h"

#include "large_array.h"

#include <glib.h>

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#define MAGIC "\x93NUMPY"
#define REFUSE(...) CLASSAY_FAIL(error, CLASSAY_BAD_FILE, __VA_ARGS__)

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 1 << 16, HEADER_ALIGNMENT = 64 };

/* The six types in their own order, and then the complex forms of the last two. */
static const struct {
    const char *code, *name;
} known[] = {{"i4", "int32"},   {"u4", "uint32"},  {"i8", "int64"},     {"u8", "uint64"},
             {"f4", "float32"}, {"f8", "float64"}, {"c8", "complex64"}, {"c16", "complex128"}};
static const char host_order = G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>';

const char *npy_type_name(const npy_array *array)
{
    return known[array->type + (array->is_complex ? 2U : 0U)].name;
}

static classay_status read_header(FILE *file, char **header, classay_error *error)
{
    uint8_t start[MAGIC_BYTES + 2] = {0};
    const size_t got = fread(start, 1, sizeof start, file);
    if (ferror(file))
        return REFUSE("%s", g_strerror(errno));
    if (memcmp(start, "PK", 2) == 0)
        return REFUSE("it is a .npz archive; save one array with numpy.save");
    if (got < sizeof start || memcmp(start, MAGIC, MAGIC_BYTES) != 0)
        return REFUSE("it is not a .npy file");
    const unsigned version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return REFUSE("it has .npy version %u, not 1, 2 or 3", version);

    uint32_t length = 0;
    const bool has_length = fread(&length, version == 1 ? 2 : 4, 1, file) == 1;
    length = GUINT32_FROM_LE(length);
    if (length > MAX_HEADER_BYTES)
        return REFUSE("its header is past the limit of %d bytes", MAX_HEADER_BYTES);
    *header = g_malloc0(length + 1);
    if (!has_length || fread(*header, 1, length, file) != length)
        return REFUSE("it ends within its header");
    return CLASSAY_OK;
}

/* The first group of a pattern in the header, which is a Python dictionary. */
static char *find(const char *header, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static classay_status refuse_type(const char *descr, classay_error *error)
{
    static const struct {
        const char *name;
        char code;
        bool has_size;
    } families[] = {{"int", 'i', true},          {"uint", 'u', true},   {"float", 'f', true},
                    {"complex", 'c', true},      {"bool", 'b', false},  {"object", 'O', false},
                    {"str", 'U', false},         {"bytes", 'S', false}, {"datetime64", 'M', false},
                    {"timedelta64", 'm', false}, {"void", 'V', false}};
    char name[32] = "unknown";
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (descr[1] == families[i].code)
            g_snprintf(name, sizeof name, "%s%.0u", families[i].name,
                       families[i].has_size ? 8 * (unsigned)g_ascii_strtoull(descr + 2, NULL, 10)
                                            : 0);
    return REFUSE("its type is %s ('%.16s'), not int32, uint32, int64, uint64, float32, float64, "
                  "complex64 or complex128",
                  name, descr);
}

static classay_status parse_header(const char *header, npy_array *array, bool *is_swapped,
                                   classay_error *error)
{
    g_autofree char *descr = find(header, "['\"]descr['\"]\\s*:\\s*['\"]([<>|=][^'\"]+)['\"]");
    g_autofree char *fields = find(header, "['\"]descr['\"]\\s*:\\s*(\\[)");
    g_autofree char *shape = find(header, "['\"]shape['\"]\\s*:\\s*(\\([^()]*\\))");
    if (fields)
        return REFUSE("its type is structured; save one field of it");
    if (!descr || !shape)
        return REFUSE("its header has no %s", descr ? "shape" : "type");
    g_autofree char *length = find(shape, "^\\(\\s*([0-9]+)L?\\s*,\\s*\\)$");
    if (!length)
        return REFUSE("its shape is %.80s, and only one dimension is accepted", shape);

    unsigned row = 0;
    while (row < G_N_ELEMENTS(known) && strcmp(descr + 1, known[row].code) != 0)
        row++;
    if (row == G_N_ELEMENTS(known))
        return refuse_type(descr, error);
    array->is_complex = row >= CLASSAY_TYPE_COUNT;
    array->type = array->is_complex ? row - 2 : row;
    *is_swapped = (*descr == '<' || *descr == '>') && *descr != host_order;
    guint64 count;
    if (!g_ascii_string_to_unsigned(length, 10, 0, UINT64_C(1) << 48, &count, NULL))
        return REFUSE("its shape %.80s is past the limit of 2^48 elements", shape);
    array->count = count;
    return CLASSAY_OK;
}

static classay_status read_elements(FILE *file, npy_array *array, bool is_swapped,
                                    classay_error *error)
{
    const size_t parts = array->is_complex ? 2 : 1;
    const size_t size = parts * classay_type_size(array->type);
    struct stat about;
    const bool is_short = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) &&
                          (uint64_t)(about.st_size - ftello(file)) < array->count * size;
    if (!is_short && !(array->elements = try_large_array(array->count, size)))
        return REFUSE("no memory for its %" PRIu64 " elements", array->count);
    if (is_short || fread(array->elements, size, array->count, file) != array->count)
        return REFUSE("it ends before the last of its %" PRIu64 " elements", array->count);
    if (getc(file) != EOF)
        return REFUSE("more data follows its %" PRIu64 " elements; save one array to a file",
                      array->count);

    for (size_t i = 0; i < parts * array->count && is_swapped; i++) {
        if (classay_type_size(array->type) == 4)
            ((uint32_t *)array->elements)[i] = __builtin_bswap32(((uint32_t *)array->elements)[i]);
        else
            ((uint64_t *)array->elements)[i] = __builtin_bswap64(((uint64_t *)array->elements)[i]);
    }
    return CLASSAY_OK;
}

classay_status npy_read(const char *path, npy_array *array, classay_error *error)
{
    *array = (npy_array){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE("cannot read %s: %s", path, g_strerror(errno));
    char *header = NULL;
    bool is_swapped = false;
    classay_error reason;
    const bool is_read = read_header(file, &header, &reason) == CLASSAY_OK &&
                         parse_header(header, array, &is_swapped, &reason) == CLASSAY_OK &&
                         read_elements(file, array, is_swapped, &reason) == CLASSAY_OK;
    g_free(header);
    fclose(file);
    if (is_read)
        return CLASSAY_OK;
    g_clear_pointer(&array->elements, g_free);
    return REFUSE("%s: %s", path, reason.message);
}

void npy_write(FILE *file, const npy_array *array)
{
    enum { HEADER_BYTES = 2 * HEADER_ALIGNMENT - MAGIC_BYTES - 4 };
    g_autofree char *header =
        g_strdup_printf("{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRIu64 ",), }",
                        host_order, known[array->type].code, array->count);
    fprintf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, HEADER_BYTES, 0, HEADER_BYTES - 1, header);
    fwrite(array->elements, classay_type_size(array->type), array->count, file);
}
