/* The fast conversions against the C library's. CLASSAY_TEST_STRIDE=1 tries every value. */
#include "../../ref/heat_text.h"

#include <classay/ref/heat.h>

#include <criterion/criterion.h>
#include <float.h>
#include <glib.h>
#include <math.h>

TestSuite(heat_text, .timeout = 1200);

static uint32_t stride(uint32_t usual)
{
    const char *given = g_getenv("CLASSAY_TEST_STRIDE");
    return given ? (uint32_t)g_ascii_strtoull(given, NULL, 10) : usual;
}

static bool prints_as_printf_does(float temperature)
{
    char expected[MOST_CELL_BYTES];
    char got[MOST_CELL_BYTES];
    g_snprintf(expected, sizeof expected, " %.8f", temperature);
    *classay_print_temperatures(got, &temperature, 1) = '\0';
    return strcmp(got, expected) == 0;
}

Test(heat_text, temperatures_print_as_printf_does)
{
    size_t wrong = 0;
    const uint32_t step = stride(499);
    for (uint32_t bits = 0; bits <= 0x3f800000; bits += step) {
        float temperature;
        memcpy(&temperature, &bits, sizeof bits);
        wrong += !prints_as_printf_does(temperature);
    }
    for (int odd = 1; odd < 512; odd += 2) /* these are the ties */
        wrong += !prints_as_printf_does((float)odd / 512);
    const float edges[] = {1,   0x1.fffffep-1F, 0x1.000002p0F, 5e-9F,   -0.0F, -1e-20F,
                           NAN, -NAN,           INFINITY,      -FLT_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        wrong += !prints_as_printf_does(edges[i]);
    cr_expect_eq(wrong, 0);
}

Test(heat_text, temperatures_scan_as_strtof_does)
{
    size_t wrong = 0;
    const int step = (int)stride(47);
    for (int number = 100000000; number >= 0; number -= step) {
        char text[32];
        const int length =
            g_snprintf(text, sizeof text, "%d.%08d\n", number / 100000000, number % 100000000);
        float got = -1;
        classay_scan_temperatures(&(classay_text){text, text + length}, &got, 1);
        wrong += got != strtof(text, NULL);
    }
    cr_expect_eq(wrong, 0);
}

/* Any one byte of a cell is replaced by any other. The scan must then agree with strtof or stop. */
Test(heat_text, a_scan_leaves_what_it_does_not_know)
{
    size_t taken = 0;
    for (size_t place = 0; place < 11; place++) {
        for (int byte = 0; byte < 256; byte++) {
            char text[] = "0.12345678 ";
            text[place] = (char)byte;
            float got;
            if (classay_scan_temperatures(&(classay_text){text, text + 11}, &got, 1) == 0)
                continue;
            char *end;
            cr_expect(got == strtof(text, &end) && end == text + 10 && got <= 1, "%s", text);
            taken++;
        }
    }
    cr_expect_eq(taken, 1 + 1 + 8 * 10 + 6);
}

static void expect_read_back(const GString *text, const float *temperatures, size_t cells)
{
    FILE *file = fmemopen(text->str, text->len, "r");
    classay_world world;
    classay_error error;
    cr_assert_eq(classay_world_read(file, &world, &error), CLASSAY_OK, "%s", error.message);
    cr_expect_arr_eq(world.temperatures, temperatures, cells * sizeof(float));
    size_t wrong_kinds = 0;
    for (size_t i = 0; i < cells; i++)
        wrong_kinds += world.kinds[i] != i % 3;
    cr_expect_eq(wrong_kinds, 0);
    classay_world_free(&world);
    fclose(file);
}

Test(heat_text, spellings_may_be_mixed_across_many_buffers)
{
    enum { CELLS = 100000 };
    static const char *const spaces[] = {" ", " ", " ", " ", "\r\n", "\t", "   "};
    static float temperatures[CELLS];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("HPCEHeatWorldV0 1000 100 0.1 -");
    for (int i = 0; i < CELLS; i++)
        g_string_append_printf(text, "%s%s%d", spaces[g_rand_int(random) % 7],
                               g_rand_int(random) % 9 ? "" : "+0", i % 3);
    g_string_append(text, "\n-");
    for (int i = 0; i < CELLS; i++) {
        g_string_append(text, spaces[g_rand_int(random) % 7]);
        const size_t start = text->len;
        const int decimals = g_rand_int(random) % 4 ? 8 : g_rand_int_range(random, 0, 12);
        g_string_append_printf(text, "%.*f%s", decimals, g_rand_double(random),
                               g_rand_int(random) % 9 ? "" : "e-3");
        temperatures[i] = strtof(text->str + start, NULL);
    }
    g_string_append(text, " End");
    expect_read_back(text, temperatures, CELLS);
}
