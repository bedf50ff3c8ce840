#include "heat_costs.h"

#include "program_runs.h"
#include "results.h"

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
    if (phases->seconds[BUILDING] == 0)
        return;
    for (int phase = 0; phase < OTHER; phase++) {
        json_object_set_new(file, phase_names[phase], json_real(phases->seconds[phase]));
        fixed -= phases->seconds[phase];
    }
    json_object_set_new(file, phase_names[OTHER], json_real(fixed));
}

static classay_status fit(program_trial program, const step_commands *own, uint32_t steps,
                          json_t *record, classay_error *error)
{
    const run_setup *setup = program.setup;
    cost_runs runs;
    timeline phases[ENCODING_COUNT];
    program.command = own->oracle;
    classay_status status = time_program(&program, &runs, phases, error);
    const cost_model oracle = fit_costs(&runs);
    program.command = setup->program ? setup->program : own->library;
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

static classay_status write_and_fit(const run_setup *setup, const step_commands *own,
                                    const trial *filled, json_t *record, classay_error *error)
{
    const classay_heat_problem *problem = &filled->work.heat;
    const classay_world world = {problem->width, problem->height, alpha_in_a_file(problem->alpha),
                                 trial_array(filled, HEAT_KINDS), trial_array(filled, HEAT_BEFORE)};
    g_autoptr(temporary_file) text = NULL;
    g_autoptr(temporary_file) binary = NULL;
    classay_status status = write_temporary_world(&world, false, &text, error);
    if (status == CLASSAY_OK)
        status = write_temporary_world(&world, true, &binary, error);
    const program_trial program = {
        setup, NULL, world, problem->dt, {[TEXT] = text, [BINARY] = binary}};
    return status == CLASSAY_OK ? fit(program, own, problem->steps, record, error) : status;
}

void add_heat_costs(runner *cases, const step_commands *own, json_t *record)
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
    if (write_and_fit(setup, own, judged, record, &error) != CLASSAY_OK)
        set_text_field(record, "no_costs", error.message);
}
