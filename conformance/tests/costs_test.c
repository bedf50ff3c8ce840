/* The fit of a heat run's costs. Nothing here depends on how long anything takes. */
#include "cost_model.h"
#include "shell.h"

#include "files.h"
#include "results.h"

#include <math.h>

SHELL_SUITE(costs);

Test(costs, a_line_is_found_with_its_intervals)
{
    cost_runs runs = {.steps = {1, 500, 1000}};
    for (int round = 0; round < COST_ROUNDS; round++) {
        const double marginal = 1e-3 + 1e-4 * (round - 2);
        for (int i = 0; i < STEP_COUNTS; i++)
            runs.rounds[round].binary[i] = 0.2 + marginal * runs.steps[i];
        runs.rounds[round].text = 0.5 + marginal;
    }
    const cost_model model = fit_costs(&runs);
    cr_expect_float_eq(model.marginal.value, 1e-3, 1e-12);
    cr_expect_float_eq(model.marginal.margin, 2.776 * 1e-4 * sqrt(0.5), 1e-12);
    cr_expect_float_eq(model.fixed[BINARY].value, 0.2, 1e-12);
    cr_expect_float_eq(model.fixed[BINARY].margin, 0, 1e-12);
    cr_expect_float_eq(model.fixed[TEXT].value, 0.5, 1e-12);

    const cost_model oracle = {{9e-3, 0}, {{0.7, 0}, {0.1, 0}}};
    cr_expect_eq(break_even_steps(&model, &oracle, BINARY), 13);
    cr_expect_eq(break_even_steps(&model, &oracle, TEXT), 0);
    cr_expect_eq(break_even_steps(&oracle, &model, BINARY), HUGE_VAL);
    cr_expect(isnan(break_even_steps(&model, &(cost_model){{1.1e-3, 0}}, BINARY)));
    cr_expect_float_eq(amdahl_ceiling(&model, &oracle, BINARY, 100), 5, 1e-9);
    cr_expect_float_eq(amdahl_ceiling(&model, &oracle, TEXT, 100), 3.2, 1e-9);
}

Test(costs, the_intervals_hold_the_truth_19_times_in_20)
{
    enum { TRIALS = 4000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        cost_runs runs = {.steps = {1, 500, 1000}};
        for (int i = 0; i < COST_ROUNDS * STEP_COUNTS; i++) /* longer runs are noisier */
            runs.rounds[i / STEP_COUNTS].binary[i % STEP_COUNTS] =
                (0.2 + 1e-3 * runs.steps[i % STEP_COUNTS]) *
                (0.9 + 0.1 * (g_rand_double(random) + g_rand_double(random)));
        const estimate marginal = fit_costs(&runs).marginal;
        held += fabs(marginal.value - 1e-3) <= marginal.margin;
    }
    cr_expect(held > 0.93 * TRIALS && held < 0.97 * TRIALS, "%d", held);
}

#define BENCH "classay bench heat/warm/side=40,steps=9 --json r.json "

/* The case's record, which lasts as long as the test. */
static const json_t *record_of_run(void)
{
    static json_t *results;
    json_decref(results);
    cr_assert_eq(read_json_file("r.json", &results, NULL), CLASSAY_OK);
    return json_array_get(json_object_get(results, "cases"), 0);
}

static void expect_every_phase(const char *encoding)
{
    const json_t *file = json_object_get(json_object_get(record_of_run(), "costs"), encoding);
    static const char *const phases[] = {"read", "context", "build", "transfer", "write"};
    for (size_t i = 0; i < G_N_ELEMENTS(phases); i++)
        cr_expect_gt(real_field(file, phases[i]), 0, "%s %s", encoding, phases[i]);
}

Test(costs, bench_splits_the_librarys_fixed_part)
{
    expect_outcome(shell(BENCH "--variant heat.form=packed"), 0, "transfer");
    expect_every_phase("text");
    expect_every_phase("binary");
    expect_outcome(shell("classay report r.json --html r.html; cat r.html"), 0, "break-even");
    expect_outcome(shell(BENCH "--no-breakdown"), 0, "1 pass");
    cr_expect_null(json_object_get(record_of_run(), "costs"));
}

Test(costs, a_program_is_fitted_to_runs_in_both_encodings)
{
    write_file("step", "echo $2 $3 >>calls; exec step_world --device ref \"$@\"\n");
    expect_outcome(shell(BENCH "--program 'sh step'"), 0, "from 20 runs");
    const json_t *costs = json_object_get(record_of_run(), "costs");
    cr_expect_null(json_object_get(json_object_get(costs, "text"), "context"));
    const long long most = integer_field(costs, "most_steps");
    g_autofree char *round = g_strdup_printf("1 0\n1 1\n%lld 1\n%lld 1\n", most / 2, most);
    expect_output(shell("tail -n 4 calls"), round);
}

Test(costs, a_program_that_fails_on_text_keeps_its_verdict_and_is_told_why)
{
    static const char *const faults[][2] = {
        {"echo no text here >&2; exit 3", "1 0`: exited with status 3: no text here"},
        {"kill -SEGV $$", "signal 11"},
        {"exit 0", "1 0`: the world ends before"},
        {"exec sed '2s/0.1/0.2/'", "1 0`: the world's alpha or kinds changed"},
        {"exec sleep 1000 2>&-", "no end within"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *script = g_strdup_printf(
            "[ $3 = 1 ] || { %s; }; exec step_world --device ref \"$@\"\n", faults[i][0]);
        write_file("step", script);
        expect_outcome(shell(BENCH "--device ref --program 'exec sh step' --time-scale %s",
                             strstr(script, "sleep") ? "0.1" : "1"),
                       0, faults[i][1]);
        cr_expect_null(json_object_get(record_of_run(), "costs"));
    }
}
