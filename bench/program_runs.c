#include "program_runs.h"

#include "clock.h"
#include "heat/hpce_device.h"
#include "tool.h"

#include <math.h>
#include <unistd.h>

#define MOST_SECONDS_A_RUN 120.0
#define LEAST_STEPPING_SECONDS 0.1

static char **environment_for(const run_setup *setup, FILE *timelines)
{
    char **environment = g_get_environ();
    if (setup->device)
        environment = hpce_select_device(environment, setup->device);
    if (!timelines)
        return environment;
    /* The folder goes in the search path, because LD_PRELOAD would split it at a space. */
    g_autofree char *folders = g_strjoin(":", setup->tools, g_getenv("LD_LIBRARY_PATH"), NULL);
    g_autofree char *modules = g_strjoin(":", "timeline.so", g_getenv("LD_PRELOAD"), NULL);
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), fileno(timelines));
    environment = g_environ_setenv(environment, "LD_LIBRARY_PATH", folders, TRUE);
    environment = g_environ_setenv(environment, "LD_PRELOAD", modules, TRUE);
    return g_environ_setenv(environment, TIMELINE_VARIABLE, path, TRUE);
}

static classay_status run_once(const program_trial *program, int encoding, uint32_t steps,
                               FILE *timelines, double *seconds, classay_error *error)
{
    g_autoptr(temporary_file) output = NULL;
    if (temporary_file_open(&output, error) != CLASSAY_OK)
        return CLASSAY_IO_ERROR;
    g_autofree char *line =
        step_world_line(program->command, program->dt, steps, encoding == BINARY);
    g_auto(GStrv) environment = environment_for(program->setup, timelines);
    const tool_setup how = {.input = fileno(program->inputs[encoding]),
                            .output = fileno(output),
                            .most_bytes = UINT64_MAX,
                            .environment = (const char *const *)environment,
                            .seconds = MOST_SECONDS_A_RUN * program->setup->time_scale,
                            .interrupted = program->setup->interrupted};
    lseek(how.input, 0, SEEK_SET);
    const double start = seconds_now();
    classay_error problem;
    int outcome = 0;
    classay_status status =
        run_tool_with((const char *[]){"/bin/sh", "-c", line, NULL}, &how, &outcome, &problem);
    *seconds = seconds_now() - start;
    if (status == CLASSAY_OK)
        status = read_stepped_world(output, encoding == BINARY, &program->world, NULL, &problem);
    if (status == CLASSAY_OK)
        return status;
    verdict ending = {0};
    if (outcome != 0)
        verdict_ended(&ending, outcome);
    return CLASSAY_FAIL(error, status, "`%s`: %s%s%s", line, ending.message, outcome ? ": " : "",
                        problem.message);
}

/* Finds a number of steps that stands out from the noise in the fixed part. */
static classay_status choose_steps(const program_trial *program, uint32_t *most,
                                   classay_error *error)
{
    double shortest = 0;
    classay_status status = CLASSAY_OK;
    for (int run = 0; run < 2 && status == CLASSAY_OK; run++) /* the first may compile */
        status = run_once(program, BINARY, 1, NULL, &shortest, error);
    const double wanted = fmax(shortest / 2, LEAST_STEPPING_SECONDS);
    double steps = 16;
    for (int seen = 0; seen < 2 && status == CLASSAY_OK;) { /* and so may a longer one */
        double seconds = 0;
        *most = (uint32_t)steps;
        status = run_once(program, BINARY, *most, NULL, &seconds, error);
        seen = seconds - shortest >= wanted || *most == INT32_MAX ? seen + 1 : 0;
        if (seen == 0)
            steps = fmin(steps * 1.5 * wanted / fmax(seconds - shortest, wanted / 16), INT32_MAX);
    }
    return status;
}

static classay_status run_one_step(const program_trial *program, int encoding, double *seconds,
                                   timeline *mean, classay_error *error)
{
    g_autoptr(temporary_file) timelines = NULL;
    classay_status status = temporary_file_open(&timelines, error);
    if (status == CLASSAY_OK)
        status = run_once(program, encoding, 1, timelines, seconds, error);
    for (timeline one; status == CLASSAY_OK && fread(&one, sizeof one, 1, timelines) == 1;)
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            mean->seconds[phase] += one.seconds[phase] / COST_ROUNDS;
    return status;
}

classay_status time_program(const program_trial *program, cost_runs *runs,
                            timeline phases[ENCODING_COUNT], classay_error *error)
{
    uint32_t most = 0;
    classay_status status = choose_steps(program, &most, error);
    *runs = (cost_runs){.steps = {1, most / 2, most}};
    phases[TEXT] = phases[BINARY] = (timeline){0};
    if (status == CLASSAY_OK) /* this too may need kernels of its own */
        status = run_once(program, BINARY, most / 2, NULL, &(double){0}, error);
    for (int round = 0; round < COST_ROUNDS && status == CLASSAY_OK; round++) {
        double *binary = runs->rounds[round].binary;
        status = run_one_step(program, TEXT, &runs->rounds[round].text, &phases[TEXT], error);
        if (status == CLASSAY_OK)
            status = run_one_step(program, BINARY, binary, &phases[BINARY], error);
        for (int i = 1; i < STEP_COUNTS && status == CLASSAY_OK; i++)
            status = run_once(program, BINARY, runs->steps[i], NULL, &binary[i], error);
    }
    return status;
}
