#include "stages.h"

#include "results.h"

static classay_status measure(const run_setup *setup, const char *variant, const trial *plan,
                              classay_equihash_profile *profile)
{
    classay_equihash_puzzle puzzle = plan->work.equihash.puzzle;
    g_autofree uint8_t *zeros = g_malloc0(puzzle.input_size);
    puzzle.input = zeros;
    classay_handle *handle;
    classay_status status = classay_open(setup->device, variant, &handle, NULL);
    if (status == CLASSAY_OK)
        status =
            classay_equihash_measure(handle, &puzzle, plan->work.equihash.nonces, profile, NULL);
    classay_destroy(handle);
    return status;
}

void add_equihash_stages(runner *cases, json_t *record)
{
    const run_setup *setup = runner_setup(cases);
    const char *id = text_field(record, "id");
    const trial *judged = runner_latest_trial(cases);
    if (!setup->device || setup->plugin || setup->program ||
        names_shipped_subject(case_variant(id)) || judged->work.algorithm != EQUIHASH)
        return;
    runner_rest(cases); /* its worker holds the device's memory */
    classay_equihash_profile profile;
    if (measure(setup, case_variant(id), judged, &profile) != CLASSAY_OK)
        return;

    json_t *rounds = json_array();
    for (size_t i = 0; i < judged->work.equihash.puzzle.params.k; i++)
        json_array_append_new(rounds, json_real(profile.round_seconds[i]));
    json_object_set_new(
        record, "stages",
        json_pack("{sf so sI sI sb sf sf}", "hashing", profile.hashing_seconds, "rounds", rounds,
                  "nonces_in_flight", (json_int_t)profile.nonces_in_flight, "bytes_per_nonce",
                  (json_int_t)profile.bytes_per_nonce, "uses_local_atomics",
                  profile.uses_local_atomics, "local_atomics", profile.local_atomics_per_second,
                  "global_atomics", profile.global_atomics_per_second));
}
