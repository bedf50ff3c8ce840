#include "world_png.h"

#include <glib.h>
#include <png.h>

#include <errno.h>

classay_status write_world_png(FILE *file, const classay_world *world, classay_error *error)
{
    if (MIN(world->width, world->height) == 0 || world->width > PNG_USER_WIDTH_MAX ||
        world->height > PNG_USER_HEIGHT_MAX)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "a PNG's sides must be from 1 to %d",
                            PNG_USER_WIDTH_MAX);
    const size_t cells = (size_t)world->width * world->height;
    g_autofree uint8_t *pixels = g_try_malloc(3 * cells);
    if (!pixels)
        return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for %zu pixels", cells);
    classay_world_paint(world, 0, cells, pixels);

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = world->width,
                       .height = world->height,
                       .format = PNG_FORMAT_BGR,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (!png_image_write_to_stdio(&image, file, 0, pixels, 0, NULL))
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot write the picture: %s",
                            ferror(file) ? g_strerror(errno) : image.message);
    return CLASSAY_OK;
}
