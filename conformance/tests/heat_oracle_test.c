#include <classay/ref/heat.h>

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

TestSuite(heat_oracle, .timeout = 120);

#define HEADER "HPCEHeatWorldV0\n3 3 0.5\n"
#define KINDS "-\n 2 1 2\n 2 0 1\n 2 2 2\n"
#define TEMPERATURES                                                            \
    "-\n 0.00000000 1.00000000 0.00000000\n 0.75000000 0.25000000 0.50000000\n" \
    " 0.00000000 0.00000000 0.00000000\n"
#define WORLD HEADER KINDS TEMPERATURES "End\n"

static classay_status read_text(const char *text, classay_world *world, classay_error *error)
{
    FILE *file = tmpfile();
    fputs(text, file);
    rewind(file);
    const classay_status status = classay_world_read(file, world, error);
    fclose(file);
    return status;
}

Test(heat_oracle, a_step_is_a_weighted_mean_of_what_a_conductor_sees)
{
    classay_world world;
    cr_assert_eq(read_text(WORLD, &world, NULL), CLASSAY_OK);
    cr_assert_eq(classay_ref_heat(&(classay_heat_problem){3, 3, world.alpha, 4, 1}, world.kinds,
                                  world.temperatures, NULL),
                 CLASSAY_OK);
    const float mean = (0.5F * 0.25F + 2 * 1 + 2 * 0.5F) / 4.5F;
    cr_expect_arr_eq(world.temperatures, ((float[9]){0, 1, 0, 0.75F, mean, 0.5F}),
                     sizeof(float[9]));
    classay_world_free(&world);
}

Test(heat_oracle, a_world_as_editors_save_it_gives_the_clean_one)
{
    const char *const spellings[] = {
        WORLD,
        "\xef\xbb\xbf" WORLD,
        ("\n\nHPCEHeatWorldV0\r\n3\t3 5e-1\r\n-\r\n2 1 2 2 0 1 2 2 2\r\n\r\n-\r\n0 1 0 .75 +.25 "
         "0.5 "
         "0 0 0 End"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        classay_world world;
        classay_error error;
        cr_assert_eq(read_text(spellings[i], &world, &error), CLASSAY_OK, "%s", error.message);
        char written[512] = "";
        FILE *file = fmemopen(written, sizeof written, "w");
        cr_expect_eq(classay_world_write(file, &world, false, NULL), CLASSAY_OK);
        fclose(file);
        cr_expect_str_eq(written, WORLD);
        classay_world_free(&world);
    }
}

Test(heat_oracle, a_bad_world_is_refused_with_its_cause)
{
    const char *const refusals[][2] = {
        {"", "ends before the word HPCEHeatWorldV0"},
        {"\xff\xfeH", "UTF-16"},
        {"HPCEHeatWorldV0 4 -3 0.1 -", "past the limit"},
        {"HPCEHeatWorldV0 3 3 0,1 -", "\"0,1\" in place of alpha"},
        {"HPCEHeatWorldV0Binary\n30000 30000 0.1\n-",
         "ends before the kind of the cell at x=0, y=0"},
        {HEADER "- 2 1 2 2 3", "x=1, y=1 has kind 3"},
        {HEADER KINDS "- 0 1.5", "x=1, y=0 has temperature 1.5"},
        {HEADER KINDS "- 0 0,5", "\"0,5\" in place of the temperature of the cell at x=1, y=0"},
        {HEADER KINDS TEMPERATURES, "ends before the word End"},
        {HEADER KINDS TEMPERATURES "0 End", "\"0\" in place of the word End"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        classay_world world;
        classay_error error = {0};
        cr_expect_eq(read_text(refusals[i][0], &world, &error), CLASSAY_BAD_FILE);
        cr_expect(strstr(error.message, refusals[i][1]), "%s", error.message);
    }
}

Test(heat_oracle, reading_takes_nothing_that_follows_a_world)
{
    classay_world made;
    cr_assert_eq(classay_world_make(300, 0.1F, &made, NULL), CLASSAY_OK);
    FILE *file = tmpfile();
    for (int i = 0; i < 4; i++)
        cr_assert_eq(classay_world_write(file, &made, i == 2, NULL), CLASSAY_OK);
    fputs("HPCEHeatWorldV0 2 2 1-2+2-0+1-.5.5+1-0 End rest", file);
    rewind(file);
    classay_world world;
    for (int i = 0; i < 4; i++) {
        cr_assert_eq(classay_world_read(file, &world, NULL), CLASSAY_OK);
        cr_expect_arr_eq(world.kinds, made.kinds, (size_t)300 * 300);
        cr_expect_arr_eq(world.temperatures, made.temperatures, sizeof(float[300][300]));
        classay_world_free(&world);
    }
    cr_assert_eq(classay_world_read(file, &world, NULL), CLASSAY_OK);
    cr_expect_eq(getc(file), 'r');
    classay_world_free(&world);
    classay_world_free(&made);
    fclose(file);
}

static float divide_as_the_kernel_does(float sum, float total)
{
    const float reciprocal = 1 / (total * 0x1p64F);
    const float estimate = sum * 0x1p64F * reciprocal;
    return fmaf(fmaf(-estimate, total * 0x1p64F, sum * 0x1p64F), reciprocal, estimate);
}

/* With a subnormal mean, the nearest misses are a * 2^24 - m * b = 1 or -1. */
Test(heat_oracle, the_corrected_reciprocal_rounds_subnormals_exactly)
{
    size_t tried = 0;
    size_t wrong = 0;
    for (uint32_t b = (1 << 23) + 1; b < 1 << 24; b += 6) {
        uint32_t inverse = b;
        for (int i = 0; i < 4; i++)
            inverse *= 2 - b * inverse;
        for (int gap = -1; gap <= 1; gap += 2, tried++) {
            const uint32_t m = (uint32_t)gap * inverse % (1 << 24);
            const float sum = ldexpf((float)(((int64_t)m * b - gap) >> 24), -149);
            const float total = ldexpf((float)b, -23);
            wrong += divide_as_the_kernel_does(sum, total) != sum / total;
        }
    }
    cr_expect_eq(wrong, 0);
    cr_expect_gt(tried, 1000000);

    /* Whole totals can give ties, which is why the kernel leaves some of them to the device. */
    for (int total = 1; total < 16; total++) {
        size_t ties_lost = 0;
        for (int a = 0; a < 100000; a++)
            ties_lost += divide_as_the_kernel_does(ldexpf((float)a, -149), (float)total) !=
                         ldexpf((float)a, -149) / (float)total;
        const bool is_left = total == 6 || total == 10 || total == 12 || total == 14;
        cr_expect(ties_lost == 0 || is_left, "%zu wrong with %d", ties_lost, total);
    }
}

/* The GPU kernel divides by a corrected reciprocal. docs/tolerances.md shows that it could round
 * wrongly only where significands a and b and an odd m have |a * 2^s - m * b| < 8. This tries every
 * such quotient, with twice that margin. */
Test(heat_oracle, the_corrected_reciprocal_divides_exactly)
{
    size_t tried = 0;
    size_t wrong = 0;
    for (uint32_t b = 1 << 23; b < 1 << 24; b++) {
        const int twos = __builtin_ctz(b);
        const uint32_t odd_part = b >> twos;
        uint32_t inverse = odd_part; /* modulo 2^32, by Newton's method */
        for (int i = 0; i < 4; i++)
            inverse *= 2 - odd_part * inverse;
        const float total = (float)b;
        const float reciprocal = 1 / total;

        /* With s = 25 the gap is a multiple of 2^24 as well, so one congruence serves both. */
        const uint32_t period = 1U << (24 - twos);
        for (int gap = -15; gap <= 15 && twos < 4; gap += 2) {
            for (uint32_t m = (1 << 24) + (uint32_t)gap * inverse % period;
                 m < 1 << 25 && abs(gap) << twos < 16; m += period) {
                const float sum = (float)(((int64_t)m * b - (int64_t)gap * (1 << twos)) >> 24);
                const float estimate = sum * reciprocal;
                wrong += fmaf(fmaf(-estimate, total, sum), reciprocal, estimate) != sum / total;
                tried++;
            }
        }
    }
    cr_expect_eq(wrong, 0);
    cr_expect_gt(tried, 100000000);
}
