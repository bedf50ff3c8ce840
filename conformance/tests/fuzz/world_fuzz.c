#include "parsers.h"

#include <classay/ref/heat.h>

#include <math.h>

static classay_status read_world(const char *path, classay_world *world, classay_error *error)
{
    FILE *file = fopen(path, "rb");
    const classay_status status = classay_world_read(file, world, error);
    fclose(file);
    return status;
}

static void check_comes_back(const classay_world *world, size_t cells, bool binary)
{
    char *written;
    size_t size;
    FILE *file = open_memstream(&written, &size);
    g_assert_cmpint(classay_world_write(file, world, binary, NULL), ==, CLASSAY_OK);
    fclose(file);
    classay_world again;
    const char *path = put_other_file(&(GString){written, size});
    g_assert_cmpint(read_world(path, &again, NULL), ==, CLASSAY_OK);
    free(written);

    g_assert_true(again.width == world->width && again.height == world->height);
    g_assert_cmpfloat(fabsf(again.alpha - world->alpha), <=, 1e-5F * fabsf(world->alpha));
    g_assert_true(memcmp(again.kinds, world->kinds, cells) == 0);
    if (binary)
        g_assert_true(memcmp(again.temperatures, world->temperatures, 4 * cells) == 0);
    /* Eight decimals move it by 5e-9, and the nearest float is no further from there. */
    for (size_t i = 0; i < cells && !binary; i++)
        g_assert_cmpfloat(fabs((double)again.temperatures[i] - world->temperatures[i]), <=, 1e-8);
    classay_world_free(&again);
}

classay_status fuzz_world(const char *path, const GString *bytes, GString *meaning,
                          classay_error *error)
{
    classay_world world;
    const classay_status status = read_world(path, &world, error);
    if (status != CLASSAY_OK) {
        g_assert_true(!world.kinds && !world.temperatures);
        return status;
    }
    const size_t cells = (size_t)world.width * world.height;
    g_assert_cmpuint(2 * cells, <, bytes->len);
    g_string_printf(meaning, "%u %u %a", world.width, world.height, world.alpha);
    bool has_nan = false;
    for (size_t i = 0; i < cells; i++) {
        g_assert_cmpint(world.kinds[i], <=, CLASSAY_INSULATOR);
        g_assert_false(world.temperatures[i] < 0 || world.temperatures[i] > 1);
        has_nan |= isnan(world.temperatures[i]);
        g_string_append_printf(meaning, " %d %a", world.kinds[i], world.temperatures[i]);
    }
    check_comes_back(&world, cells, true);
    /* Text has no NaN, and has a line for each row even if there are no columns. */
    if (!has_nan && world.height < bytes->len)
        check_comes_back(&world, cells, false);
    classay_world_free(&world);
    return CLASSAY_OK;
}
