#include "heat_costs.h"

#include "program_runs.h"
#include "results.h"

#include <errno.h>
#include <math.h>

enum { MOST_CELLS_FITTED = 1 << 24 }; /* whose text is 218 MB */

static json_t *estimate_as_json(estimate number)
{
    return json_pack("{sf sf}", "value", number.value, "margin", number.margin);
}

static json_t *model_as_json(const cost_model *model)
{
    return json_pack("{so s{so} s{so}}", "marginal", estimate_as_json(model->marginal), "text",
                     "fixed", estimate_as_json(model->fixed[TEXT]), "binary", "fixed",
                     estimate_as_json(model->fixed[BINARY]));
}

/* What the timeline did not see, such as loading the program, goes under "other". */
static void add_phases(json_t *file, const timeline *phases, double fixed)
{
    static const char *const names[] = {"read", "context", "build", "transfer", "write"};
    if (phases->seconds[BUILDING] == 0)
        return;
    for (int phase = 0; phase < OTHER; phase++) {
        json_object_set_new(file, names[phase], json_real(phases->seconds[phase]));
        fixed -= phases->seconds[phase];
    }
    json_object_set_new(file, "other", json_real(fixed));
}

/* With no device, this is the oracle. */
static char *own_command(const run_setup *on_device, const char *variant)
{
    g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *program = g_shell_quote(path ? path : "classay");
    if (!on_device)
        return g_strdup_printf("%s heat step --device ref", program);
    g_autofree char *settings = g_shell_quote(variant);
    return g_strdup_printf("%s heat step --device %zu --variant %s", program,
                           on_device->device_index, settings);
}

static classay_status fit(program_trial program, json_t *record, classay_error *error)
{
    const run_setup *setup = program.setup;
    const uint32_t steps = program.problem->steps;
    g_autofree char *library = own_command(setup, case_variant(text_field(record, "id")));
    g_autofree char *oracle_command = own_command(NULL, NULL);
    cost_runs runs;
    timeline phases[ENCODING_COUNT];
    program.command = oracle_command;
    classay_status status = time_program(&program, &runs, phases, error);
    const cost_model oracle = fit_costs(&runs);
    program.command = setup->program ? setup->program : library;
    if (status == CLASSAY_OK && (setup->program || setup->device))
        status = time_program(&program, &runs, phases, error);
    if (status != CLASSAY_OK)
        return status;

    const cost_model subject = fit_costs(&runs);
    json_t *costs = model_as_json(&subject);
    for (int encoding = 0; encoding < ENCODING_COUNT; encoding++) {
        json_t *file = json_object_get(costs, encoding == TEXT ? "text" : "binary");
        add_phases(file, &phases[encoding], subject.fixed[encoding].value);
        const double break_even = break_even_steps(&subject, &oracle, encoding);
        if (!isnan(break_even))
            json_object_set_new(file, "break_even",
                                isinf(break_even) ? json_null() : json_real(break_even));
        /* A fixed part that is lost in the noise sets no ceiling that can be told. */
        if (subject.fixed[encoding].value > subject.fixed[encoding].margin)
            json_object_set_new(file, "ceiling",
                                json_real(amdahl_ceiling(&subject, &oracle, encoding, steps)));
    }
    json_object_set_new(costs, "oracle", model_as_json(&oracle));
    json_object_set_new(costs, "runs", json_integer((json_int_t)COST_ROUNDS * (STEP_COUNTS + 1)));
    json_object_set_new(costs, "most_steps", json_integer(runs.steps[STEP_COUNTS - 1]));
    json_object_set_new(costs, "ceiling_steps", json_integer(steps));
    json_object_set_new(record, "costs", costs);
    return CLASSAY_OK;
}

static classay_status write_and_fit(const run_setup *setup, const trial *filled, json_t *record,
                                    classay_error *error)
{
    const classay_heat_problem *problem = &filled->work.heat;
    const classay_world world = {problem->width, problem->height, problem->alpha,
                                 trial_array(filled, HEAT_KINDS), trial_array(filled, HEAT_BEFORE)};
    const program_trial program = {setup, NULL, {tmpfile(), tmpfile()}, problem};
    classay_status status = CLASSAY_OK;
    for (int encoding = 0; encoding < ENCODING_COUNT && status == CLASSAY_OK; encoding++)
        status =
            program.worlds[encoding]
                ? classay_world_write(program.worlds[encoding], &world, encoding == BINARY, error)
                : CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "no temporary file: %s", g_strerror(errno));
    if (status == CLASSAY_OK)
        status = fit(program, record, error);
    for (int encoding = 0; encoding < ENCODING_COUNT; encoding++)
        if (program.worlds[encoding])
            fclose(program.worlds[encoding]);
    return status;
}

void add_heat_costs(runner *cases, json_t *record)
{
    const run_setup *setup = runner_setup(cases);
    const trial *judged = runner_latest_trial(cases);
    const char *id = text_field(record, "id");
    if (judged->work.algorithm != HEAT ||
        judged->work.arrays[HEAT_KINDS].count > MOST_CELLS_FITTED || setup->plugin ||
        names_shipped_subject(case_variant(id)))
        return;
    runner_rest(cases); /* a device may allow only one context */
    classay_error error;
    if (write_and_fit(setup, judged, record, &error) != CLASSAY_OK)
        set_text_field(record, "no_costs", error.message);
}
