#include <classay/ref/heat.h>

#include "bytes.h"
#include "heat_format.h"
#include "heat_text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static classay_status flush(FILE *file, classay_error *error)
{
    if (fflush(file) != 0 || ferror(file))
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot write the world: %s", strerror(errno));
    return CLASSAY_OK;
}

static void write_text_cells(FILE *file, const classay_world *world, bool kinds)
{
    enum { BYTES_AT_ONCE = 4 * BLOCK_CELLS, CELLS_AT_ONCE = 256 };
    char text[BYTES_AT_ONCE + CELLS_AT_ONCE * MOST_CELL_BYTES + 1];
    char *end = text;
    fputs("-\n", file);
    for (size_t y = 0, x = 0; y < world->height && !ferror(file);) {
        const size_t i = y * world->width + x;
        const size_t count = at_most(world->width - x, CELLS_AT_ONCE);
        end = kinds ? classay_print_kinds(end, world->kinds + i, count)
                    : classay_print_temperatures(end, world->temperatures + i, count);
        x += count;
        if (x == world->width) {
            *end++ = '\n';
            x = 0;
            y++;
        }
        if (end - text >= BYTES_AT_ONCE || y == world->height) {
            fwrite(text, 1, (size_t)(end - text), file);
            end = text;
        }
    }
}

static void write_binary_cells(FILE *file, const classay_world *world, bool kinds)
{
    putc('-', file);
    const size_t cells = (size_t)world->width * world->height;
    for (size_t start = 0; start < cells && !ferror(file); start += BLOCK_CELLS) {
        uint8_t block[BLOCK_CELLS][4];
        const size_t count = at_most(cells - start, BLOCK_CELLS);
        for (size_t i = 0; i < count; i++) {
            uint32_t word = world->kinds[start + i];
            if (!kinds)
                memcpy(&word, &world->temperatures[start + i], sizeof word);
            store_le32(block[i], word);
        }
        fwrite(block, 4, count, file);
    }
}

classay_status classay_world_write(FILE *file, const classay_world *world, bool binary,
                                   classay_error *error)
{
    fprintf(file, "%s\n%" PRIu32 " %" PRIu32 " %g\n", binary ? BINARY_MAGIC : TEXT_MAGIC,
            world->width, world->height, (double)world->alpha);
    void (*write_cells)(FILE *, const classay_world *, bool) =
        binary ? write_binary_cells : write_text_cells;
    write_cells(file, world, true);
    write_cells(file, world, false);
    fputs(END_WORD "\n", file);
    return flush(file, error);
}

void classay_world_paint(const classay_world *world, size_t first, size_t count, uint8_t *pixels)
{
    for (size_t i = first; i < first + count; i++) {
        const bool insulator = world->kinds[i] == CLASSAY_INSULATOR;
        const float scaled = world->temperatures[i] * 255;
        const uint8_t red = scaled > 255 ? 255 : scaled > 0 ? (uint8_t)scaled : 0;
        *pixels++ = insulator ? 0 : (uint8_t)(255 - red);
        *pixels++ = insulator ? 255 : 0;
        *pixels++ = insulator ? 0 : red;
    }
}

classay_status classay_world_write_bitmap(FILE *file, const classay_world *world,
                                          classay_error *error)
{
    const size_t padding = world->width % 4; /* rows of 3-byte pixels end on a multiple of 4 */
    const uint64_t pixel_bytes = (3 * (uint64_t)world->width + padding) * world->height;
    uint8_t header[54] = {'B', 'M'};
    if (pixel_bytes > UINT32_MAX - sizeof header)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "the world is too large for a bitmap");
    store_le32(header + 2, (uint32_t)(sizeof header + pixel_bytes));
    store_le32(header + 10, sizeof header);
    store_le32(header + 14, 40);
    store_le32(header + 18, world->width);
    store_le32(header + 22, world->height);
    header[26] = 1;                                 /* planes */
    header[28] = 24;                                /* bits a pixel */
    store_le32(header + 38, (uint32_t)pixel_bytes); /* the coursework's horizontal resolution */
    store_le32(header + 42, 2835);
    fwrite(header, 1, sizeof header, file);

    for (size_t y = 0; y < world->height && !ferror(file); y++) {
        for (size_t x = 0; x < world->width; x += BLOCK_CELLS) {
            uint8_t pixels[3 * BLOCK_CELLS];
            const size_t count = at_most(world->width - x, BLOCK_CELLS);
            classay_world_paint(world, y * world->width + x, count, pixels);
            fwrite(pixels, 3, count, file);
        }
        fwrite("\0\0\0", 1, padding, file);
    }
    return flush(file, error);
}
