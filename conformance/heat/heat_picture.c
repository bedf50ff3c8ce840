/* A failed heat case as three panels: expected, got, and where they differ. */
#include "heat_algorithm.h"

#include <png.h>

#include <math.h>

enum { PANEL_PIXELS = 256, GAP_PIXELS = 2, PANELS = 3, SHADES = 32 };

/* The palette: temperatures from blue to red, differences from grey to white, then the others. */
enum { TEMPERATURE = 0, DIFFERENCE = SHADES, INSULATOR = 2 * SHADES, NOT_A_NUMBER, GAP, COLOURS };

static uint8_t temperature_colour(uint8_t kind, float temperature)
{
    if (isnan(temperature))
        return NOT_A_NUMBER;
    return kind == CLASSAY_INSULATOR ? INSULATOR
                                     : (uint8_t)(CLAMP(temperature, 0, 1) * (SHADES - 1));
}

/* A shade is a factor of two, so that mere rounding is dark and a real fault is bright. */
static uint8_t difference_colour(float expected, float got)
{
    const float error = fabsf(got - expected);
    if (isnan(error))
        return isnan(expected) && isnan(got) ? DIFFERENCE : NOT_A_NUMBER;
    const float shade = error == 0 ? 0 : SHADES - 1 + log2f(error);
    return (uint8_t)(DIFFERENCE + CLAMP(shade, (float)(error > 0), SHADES - 1));
}

static char *encode(const uint8_t *pixels, size_t width, size_t height)
{
    uint8_t palette[COLOURS][3] = {
        [INSULATOR] = {40, 160, 70}, [NOT_A_NUMBER] = {255, 0, 255}, [GAP] = {128, 128, 128}};
    for (int shade = 0; shade < SHADES; shade++) {
        const int level = 255 * shade / (SHADES - 1);
        palette[TEMPERATURE + shade][0] = (uint8_t)level;
        palette[TEMPERATURE + shade][2] = (uint8_t)(255 - level);
        memset(palette[DIFFERENCE + shade], level * level / 255, 3);
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = COLOURS};
    png_alloc_size_t size = 2 * (width + 1) * height + 4096;
    g_autofree uint8_t *file = g_malloc(size);
    return png_image_write_to_memory(&image, file, &size, 0, pixels, 0, palette)
               ? g_base64_encode(file, size)
               : NULL;
}

char *heat_picture(const trial *self)
{
    const size_t width = self->work.heat.width;
    const size_t height = self->work.heat.height;
    if (width == 0 || height == 0)
        return NULL;
    const size_t across = MIN(width, PANEL_PIXELS);
    const size_t down = MIN(height, PANEL_PIXELS);
    const size_t panel = across + GAP_PIXELS;
    const size_t pitch = PANELS * panel - GAP_PIXELS;
    g_autofree uint8_t *pixels = g_malloc0(pitch * down);
    for (size_t i = 0; i < pitch * down; i++)
        pixels[i] = i % pitch % panel < across ? DIFFERENCE : GAP;

    const uint8_t *kinds = trial_array(self, HEAT_KINDS);
    const float *expected = self->expected[HEAT_AFTER];
    const float *got = trial_array(self, HEAT_AFTER);
    for (size_t i = 0; i < width * height; i++) {
        /* A pixel shows the worst of the cells that fall in it. */
        uint8_t *pixel = pixels + i / width * down / height * pitch + i % width * across / width;
        const uint8_t difference = difference_colour(expected[i], got[i]);
        if (difference < pixel[2 * panel])
            continue;
        pixel[0] = temperature_colour(kinds[i], expected[i]);
        pixel[panel] = temperature_colour(kinds[i], got[i]);
        pixel[2 * panel] = difference;
    }
    return encode(pixels, pitch, down);
}
