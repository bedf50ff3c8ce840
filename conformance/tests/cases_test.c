#include "algorithm.h"
#include "catalogue.h"
#include "measure.h"
#include "sum_bound.h"

#include <criterion/criterion.h>
#include <math.h>

static equihash_vectors vectors;

static void load_vectors(void)
{
    cr_assert_eq(equihash_vectors_load(&vectors, NULL, NULL), CLASSAY_OK);
}

static void clear_vectors(void)
{
    equihash_vectors_clear(&vectors);
}

TestSuite(cases, .init = load_vectors, .fini = clear_vectors, .timeout = 120);

Test(cases, every_listed_id_is_a_case)
{
    const char *const lists[] = {NULL, bench_workloads};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        classay_error error;
        g_autoptr(GPtrArray) ids = NULL;
        const selection all = {lists[list], &vectors, LARGE, .with_variants = true};
        cr_assert_eq(catalogue_select(&all, &ids, &error), CLASSAY_OK);
        for (size_t i = 0; i < ids->len; i++)
            cr_expect_eq(trial_plan(&(trial){0}, ids->pdata[i], &vectors, &error), CLASSAY_OK,
                         "%s: %s", (const char *)ids->pdata[i], error.message);
    }
}

static trial filled(const char *id)
{
    trial made;
    classay_error error;
    random_source source = random_from(1, id);
    cr_assert_eq(trial_plan(&made, id, &vectors, &error), CLASSAY_OK, "%s", error.message);
    cr_assert_eq(trial_fill(&made, &source, &error), CLASSAY_OK, "%s", error.message);
    trial_poison_outputs(&made);
    return made;
}

/* Replay lines and baselines rest on this. The first value is SplitMix64's published one. */
Test(cases, inputs_are_the_same_on_every_machine)
{
    cr_expect_eq(random_bits(&(random_source){0}), 0xe220a8397b1dcdaf);
    const char *const digests[][2] = {
        {"dot/ddot/n=100,data=mantissas", "d18ba4112ca66c10"},
        {"reduce/f32-sum/n=100,runs=3,lengths=bursts", "1725a07d2e93502a"},
        {"heat/special/w=9,h=7", "d0f2912e8b429a92"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(digests); i++) {
        trial made = filled(digests[i][0]);
        g_autofree char *digest = g_compute_checksum_for_data(
            G_CHECKSUM_SHA1, (const guchar *)made.arrays[1], made.work.arrays[1].bytes);
        cr_expect(g_str_has_prefix(digest, digests[i][1]), "%s: %s", digests[i][0], digest);
        trial_clear(&made);
    }
}

Test(cases, heat_in_bands_equals_heat_in_one_piece)
{
    trial made = filled("heat/wrapped/w=7,h=1000,steps=3");
    float *temperatures = trial_array(&made, HEAT_BEFORE);
    classay_ref_heat(&made.work.heat, trial_array(&made, HEAT_KINDS), temperatures, NULL);
    cr_expect_arr_eq(made.expected[HEAT_AFTER], temperatures, 7000 * sizeof(float));
    trial_clear(&made);
}

Test(cases, one_bit_of_heat_fails_only_a_subject_that_promised_exactness)
{
    trial made = filled("heat/open/w=3,h=3,steps=1");
    float *after = trial_array(&made, HEAT_AFTER);
    memcpy(after, made.expected[HEAT_AFTER], 9 * sizeof *after);
    after[4] = nextafterf(after[4], 2);
    verdict lenient = {0};
    verdict exact = {0};
    trial_judge(&made, (leeway){0}, &lenient);
    trial_judge(&made, (leeway){.has_exact_heat = true}, &exact);
    cr_expect_eq(lenient.status, PASS);
    cr_expect(exact.status == FAIL && strstr(exact.message, "x=1, y=1"), "%s", exact.message);
    trial_clear(&made);
}

static case_status sum_status(double term, size_t count, float got, bool may_flush)
{
    sum_terms sum = {CLASSAY_F32, CLASSAY_F32, CLASSAY_F32, .allowed.may_flush_f32 = may_flush};
    for (size_t i = 0; i < count; i++)
        sum_terms_add(&sum, term, 1);
    verdict result = {0};
    judge_sum(&sum, "sum", &(float){(float)(term * (double)count)}, &got, 0, &result);
    return result.status;
}

Test(cases, sums_get_the_derived_bound_and_no_more)
{
    cr_expect_eq(sum_status(1, 1 << 24, 0x1p24F - 1, false), FAIL);
    /* Four terms of 1.5 allow 5 * 6 * 2^-24, which is 3.75 units in the last place of 6. */
    cr_expect_eq(sum_status(1.5, 4, 6 + 3 * 0x1p-21F, false), PASS);
    cr_expect_eq(sum_status(1.5, 4, 6 + 4 * 0x1p-21F, false), FAIL);
    cr_expect_eq(sum_status(1.5, 4, NAN, false), FAIL);
    cr_expect_eq(sum_status(0x1p-130, 4, 0, false), FAIL);
    cr_expect_eq(sum_status(0x1p-130, 4, 0, true), SKIP);
    cr_expect_eq(sum_status(0x1p-130, 4, 1, true), FAIL);
}
