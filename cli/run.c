#include "run.h"

#include "catalogue.h"
#include "interruption.h"
#include "measure.h"
#include "report/report.h"
#include "reports.h"

#include <unistd.h>

#define SHRINKING_SECONDS 30.0 /* in all */

typedef struct {
    char *level, *seed, *shard, *baseline, *plugin, *program, *vectors, *variant, *device,
        *time_scale, *export_folder;
    uint64_t shard_index, shards;
    gboolean only_lists, is_verbose, fails_fast, expects_silence, skips_shrinking, skips_breakdown,
        skips_peers;
    reports wanted;
    size_t shown; /* cases */
} run_options;

static void show_progress(const json_t *results, const char *next_id, void *user)
{
    run_options *options = user;
    FILE *terminal = reports_terminal(&options->wanted);
    const json_t *cases = json_object_get(results, "cases");
    const size_t done = json_array_size(cases);
    const bool is_watched = isatty(STDERR_FILENO);
    if (is_watched)
        fputs("\r\033[K", stderr);

    const json_t *latest = json_array_get(cases, done - 1);
    if (!latest && next_id)
        write_heading(terminal, results);
    else if (done > options->shown && (options->is_verbose || is_failure(record_status(latest))))
        write_case(terminal, latest);
    options->shown = done;
    fflush(terminal);
    if (is_watched && next_id)
        fprintf(stderr, "[%zu/%lld] %.64s", done + 1, integer_field(results, "planned"), next_id);
}

static bool parse_values(run_options *options, selection *wanted, run_setup *setup)
{
    if (options->variant && !g_utf8_validate(options->variant, -1, NULL))
        return !complain(EXIT_NOT_RUN, "--variant is not UTF-8");
    if (options->plugin && options->program)
        return !complain(EXIT_NOT_RUN, "--plugin and --program cannot be given together");
    return parse_choice("--level", options->level, level_names, &wanted->level) &&
           parse_count("--seed", options->seed, 0, INT64_MAX, &setup->seed) &&
           parse_time_scale(options->time_scale, &setup->time_scale) &&
           parse_shard(options->shard, &options->shard_index, &options->shards);
}

/* A baseline may well be about cases outside this run, but not about no case at all. */
static void note_idle_lines(const baseline *known, const GPtrArray *ids,
                            const equihash_vectors *vectors)
{
    g_autoptr(GPtrArray) all = NULL;
    if (known->lines->len == 0 ||
        catalogue_select(&(selection){NULL, vectors, LARGE, .with_variants = true}, &all, NULL) !=
            CLASSAY_OK)
        return;
    for (size_t i = 0; i < ids->len; i++)
        g_ptr_array_add(all, g_strdup(ids->pdata[i]));
    g_autoptr(GPtrArray) idle = baseline_idle_globs(known, all);
    for (size_t i = 0; i < idle->len; i++)
        complain(0, "note: no case matches the baseline's %s", (const char *)idle->pdata[i]);
}

static classay_status open_reports(run_options *options, const equihash_vectors *vectors,
                                   classay_error *error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_ptr_array_extend(inputs, vectors->sources, NULL, NULL);
    if (options->baseline)
        g_ptr_array_add(inputs, options->baseline);
    g_ptr_array_add(inputs, options->plugin);
    g_ptr_array_add(inputs, NULL);
    return reports_open(&options->wanted, (const char *const *)inputs->pdata, NULL, error);
}

static int run_selected(const run_kind *kind, run_options *options, run_setup setup, GPtrArray *ids)
{
    const size_t in_all_shards = ids->len;
    if (options->shards > 0)
        catalogue_keep_shard(ids, (unsigned)options->shard_index, (unsigned)options->shards);
    for (size_t i = 0; options->only_lists && i < ids->len; i++)
        puts(ids->pdata[i]);
    if (options->only_lists)
        return EXIT_SUCCESS;

    classay_error error;
    g_auto(baseline) known = {0};
    classay_status status = baseline_read(options->baseline, &known, &error);
    if (status == CLASSAY_OK)
        note_idle_lines(&known, ids, setup.vectors);
    catch_interruptions();
    if (status == CLASSAY_OK)
        status = open_reports(options, setup.vectors, &error);

    g_autofree char *tools = find_tools();
    setup.tools = tools;
    g_autoptr(benchmark) timer = NULL;
    if (status == CLASSAY_OK && kind->is_benchmark)
        timer = benchmark_begin(&setup, !options->skips_peers);
    const check_plan plan = {
        .run = setup,
        .limits = timer ? benchmark_limits(timer) : NULL,
        .ids = ids,
        .known = &known,
        .shard = options->shard,
        .planned_in_all_shards = in_all_shards,
        .diagnosis = {.seconds_left =
                          options->skips_shrinking ? 0 : SHRINKING_SECONDS * setup.time_scale,
                      .export_folder = options->export_folder,
                      .vectors_folder = options->vectors},
        .fails_fast = options->fails_fast,
        .annotate = options->skips_breakdown ? NULL : kind->annotate,
        .watch = show_progress,
        .user = options,
    };
    json_auto_t *results = NULL;
    if (status == CLASSAY_OK)
        status = check_cases(&plan, &results, &error);
    if (results)
        add_crossovers(results);
    /* A run that could not start must not replace an earlier one's reports. */
    const bool has_results = results && (status == CLASSAY_OK || results_count(results).all > 0);
    const bool is_written = !has_results || reports_finish(&options->wanted, results);
    if (status != CLASSAY_OK)
        return exit_status_of(status, &error);
    return is_written ? exit_status_of_results(results) : EXIT_FAILED;
}

static int select_and_run(const run_kind *kind, run_options *options, char **globs)
{
    equihash_vectors vectors = {0};
    selection wanted = {kind->list, &vectors, QUICK, .variant = options->variant,
                        .globs = *globs ? (const char *const *)globs : NULL};
    run_setup setup = {.plugin = options->plugin,
                       .program = options->program,
                       .variant = options->variant,
                       .seed = 1,
                       .time_scale = 1,
                       .expects_silence = options->expects_silence,
                       .vectors = &vectors,
                       .interrupted = &interrupted};
    if (!parse_values(options, &wanted, &setup))
        return EXIT_NOT_RUN;

    classay_error error;
    chosen_device chosen;
    classay_status status = choose_device(options->device, &chosen, &error);
    if (options->only_lists)
        status = CLASSAY_OK; /* a list needs no device */
    setup.device = chosen.is_oracle ? NULL : &chosen.device;
    setup.device_index = chosen.index;
    wanted.with_variants =
        !chosen.is_oracle && !options->plugin && !options->program && !options->variant;
    if (kind->is_benchmark && !options->level && chosen.device.type & CL_DEVICE_TYPE_GPU)
        wanted.level = LARGE;

    g_autoptr(GPtrArray) ids = NULL;
    if (status == CLASSAY_OK)
        status = equihash_vectors_load(&vectors, options->vectors, &error);
    for (size_t i = 0; status == CLASSAY_OK && i < vectors.passed_over->len; i++)
        complain(0, "note: %s has no list of \"vectors\"",
                 (const char *)vectors.passed_over->pdata[i]);
    if (status == CLASSAY_OK)
        status = catalogue_select(&wanted, &ids, &error);
    const int exit_status = status == CLASSAY_OK ? run_selected(kind, options, setup, ids)
                                                 : exit_status_of(status, &error);
    equihash_vectors_clear(&vectors);
    return exit_status;
}

int run_command(const run_kind *kind, char **arguments)
{
    run_options given = {.is_verbose = kind->is_benchmark};
    const GOptionEntry options[] = {
        TEXT_OPTION("level", &given.level, "quick (the default), full or large", "LEVEL"),
        TEXT_OPTION("seed", &given.seed, "Where the inputs come from (default: 1)", "N"),
        FLAG_OPTION("list", &given.only_lists, "Print the cases' ids and run nothing"),
        TEXT_OPTION("shard", &given.shard, "Run part I of N, counted from 1", "I/N"),
        TEXT_OPTION("baseline", &given.baseline, "Known failures, or earlier results", "FILE"),
        TEXT_OPTION("plugin", &given.plugin,
                    "The subject: a plug-in, or a shipped one such as openblas", "FILE.so"),
        TEXT_OPTION("program", &given.program, "The subject is this step_world program", "COMMAND"),
        TEXT_OPTION("vectors", &given.vectors, "Add the Equihash vectors in this folder", "DIR"),
        TEXT_OPTION("variant", &given.variant, "Settings for the subject, such as shape=gpu",
                    "TEXT"),
        DEVICE_OPTION(&given.device),
        FLAG_OPTION("fail-fast", &given.fails_fast, "Stop at the first failure"),
        TEXT_OPTION("time-scale", &given.time_scale, "Multiply every time limit", "FACTOR"),
        FLAG_OPTION("verbose", &given.is_verbose, "Print every case, not only the failures"),
        FLAG_OPTION("expect-silence", &given.expects_silence, "Fail a case that prints anything"),
        FLAG_OPTION("no-shrink", &given.skips_shrinking, "Do not look for smaller failing cases"),
        TEXT_OPTION("export", &given.export_folder,
                    "Write each failure here as a standalone program", "DIR"),
        REPORT_OPTIONS(&given.wanted),
        /* Without a name, this ends the list. */
        FLAG_OPTION(kind->is_benchmark ? "no-breakdown" : NULL, &given.skips_breakdown,
                    "Do not fit heat's costs or time Equihash's stages"),
        FLAG_OPTION("no-peers", &given.skips_peers, "Do not time other libraries alongside"),
        END_OF_OPTIONS};
    g_auto(GStrv) globs = parse_arguments(
        &(usage){kind->name, "[GLOB...]", kind->summary, 0, UINT_MAX, options}, arguments);
    const int status = globs ? select_and_run(kind, &given, globs) : EXIT_NOT_RUN;

    reports_clear(&given.wanted);
    free_option_values(options);
    pass_on_interruption();
    return status;
}
