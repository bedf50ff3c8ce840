#include "grade.h"

#include "algorithm.h"
#include "files.h"
#include "grade/gradebook.h"
#include "grade/handouts.h"
#include "interruption.h"
#include "text.h"

#include <inttypes.h>

static bool has_fitting_options(const grade_options *given, const char *tasks, char **operands)
{
    const int modes =
        !!given->starter + !!given->autograder + !!given->prints_rubric + !!given->merges;
    const bool marks = modes == 0;
    if (modes > 1)
        return !complain(EXIT_NOT_RUN,
                         "give only one of --starter, --autograder, --print-rubric and --merge");
    if (!given->task && !given->merges)
        return !complain(EXIT_NOT_RUN, "--task is missing: one of %s", tasks);
    if ((marks || given->merges) && !(given->out && *given->out))
        return !complain(EXIT_NOT_RUN, "--out is missing: the folder for the grades");
    if (marks && !*operands)
        return !complain(EXIT_NOT_RUN, "no submission is named; each is a folder or a zip");
    if (!marks && !given->merges && (*operands || given->out))
        return !complain(EXIT_NOT_RUN,
                         "this marks nothing, so it takes no submission and no --out");
    if (given->gradescope && (!marks || operands[1] || given->shard))
        return !complain(EXIT_NOT_RUN, "--gradescope is for marking one submission");
    if (given->program && given->plugin)
        return !complain(EXIT_NOT_RUN, "--plugin and --program cannot be given together");
    return true;
}

/* The options that change what is built and run, as they would be typed. */
static char **options_to_pass_on(const grade_options *given)
{
    const char *const pairs[][2] = {{"--task", given->task},
                                    {"--build", given->build},
                                    {"--program", given->program},
                                    {"--plugin", given->plugin},
                                    {"--time-scale", given->time_scale}};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][1])
            ADD_WORDS(words, pairs[i][0], pairs[i][1]);
    return g_strv_builder_end(words);
}

static int hand_out(const grade_options *given, const char *shipped, const assignment *task)
{
    classay_error error;
    if (given->prints_rubric) {
        fputs(given->is_visible_only ? task->rules.plain->str : task->rules.text, stdout);
        return EXIT_SUCCESS;
    }
    if (given->starter)
        return exit_status_of(
            write_starter(given->starter, shipped, task->task, &task->rules, &error), &error);

    g_auto(GStrv) options = options_to_pass_on(given);
    const uint64_t seed = given->seed ? task->run.seed : draw_secret_seed();
    classay_status status = check_not_an_input(given->autograder, given->rubric, &error);
    if (status == CLASSAY_OK)
        status = write_autograder(given->autograder, shipped, &task->rules, seed,
                                  (const char *const *)options, &error);
    if (status == CLASSAY_OK)
        complain(0, "the zip holds the secret seed, %" PRIu64 "; an appeal needs it", seed);
    return exit_status_of(status, &error);
}

static int load_and_run(const grade_options *given, char **operands)
{
    const char *tasks[ALGORITHM_COUNT + 1];
    list_algorithms(tasks);
    equihash_vectors vectors = {0};
    rubric_options wanted = {.build = given->build,
                             .program = given->program,
                             .plugin = given->plugin,
                             .is_visible_only = given->is_visible_only || given->starter,
                             .vectors = &vectors};
    g_autofree char *tools = find_tools();
    assignment task = {
        .task = given->task,
        .run = {.tools = tools, .time_scale = 1, .vectors = &vectors, .interrupted = &interrupted}};
    if (!parse_choice("--task", given->task, tasks, &wanted.algorithm) ||
        !parse_count("--seed", given->seed, 0, INT64_MAX, &task.run.seed) ||
        !parse_time_scale(given->time_scale, &task.run.time_scale))
        return EXIT_NOT_RUN;
    if (given->program && !algorithms[wanted.algorithm]->takes_programs)
        return complain(EXIT_NOT_RUN, "the %s task takes no --program", given->task);

    g_autofree char *shipped = g_build_filename(tools, "grading", NULL);
    g_autofree char *rubrics = g_build_filename(shipped, "rubrics", NULL);
    const char *choice = given->rubric || !given->starter ? given->rubric : "starter";
    classay_error error;
    int exit_status;
    if (equihash_vectors_load(&vectors, NULL, &error) != CLASSAY_OK ||
        rubric_load(&task.rules, choice, rubrics, &wanted, &error) != CLASSAY_OK)
        exit_status = complain(EXIT_NOT_RUN, "%s", error.message);
    else if (*operands)
        exit_status = grade_class(given, shipped, &task, operands);
    else
        exit_status = hand_out(given, shipped, &task);
    assignment_clear(&task);
    equihash_vectors_clear(&vectors);
    return exit_status;
}

int grade_command(char **arguments)
{
    g_autofree char *tasks = join_algorithm_names();
    grade_options given = {0};
    const GOptionEntry options[] = {
        TEXT_OPTION("task", &given.task, tasks, "NAME"),
        TEXT_OPTION("rubric", &given.rubric,
                    "A file, or starter or hpce (default: marks for correct output)", "FILE"),
        TEXT_OPTION("build", &given.build, "Builds a submission (default: make)", "COMMAND"),
        TEXT_OPTION("program", &given.program, "The step_world program that it gives", "COMMAND"),
        TEXT_OPTION("plugin", &given.plugin, "Or the plug-in that it gives (default: *.so)",
                    "GLOB"),
        TEXT_OPTION("out", &given.out, "The folder for the grades", "DIR"),
        DEVICE_OPTION(&given.device),
        TEXT_OPTION("jobs", &given.jobs, "Submissions at a time (default: the cores; on a GPU 1)",
                    "N"),
        TEXT_OPTION("seed", &given.seed, "The secret seed (default: DIR's, else a new one)", "N"),
        TEXT_OPTION("time-scale", &given.time_scale, "Multiply every time limit", "FACTOR"),
        FLAG_OPTION("visible", &given.is_visible_only, "Leave out the hidden groups"),
        FLAG_OPTION("again", &given.marks_again, "Mark unchanged submissions too"),
        TEXT_OPTION("shard", &given.shard, "Mark part I of N, counted from 1", "I/N"),
        FLAG_OPTION("merge", &given.merges, "Write DIR's reports, taking in any folders named"),
        TEXT_OPTION("share", &given.share, "More folders that submissions may read", "DIR:DIR"),
        FLAG_OPTION("container-is-sandbox", &given.trusts_container,
                    "Do without bubblewrap, as on Gradescope"),
        TEXT_OPTION("gradescope", &given.gradescope, "Also write Gradescope's results.json",
                    "FILE"),
        TEXT_OPTION("starter", &given.starter, "Write the task's starter kit here", "DIR"),
        TEXT_OPTION("autograder", &given.autograder, "Write Gradescope's autograder", "FILE.zip"),
        FLAG_OPTION("print-rubric", &given.prints_rubric,
                    "Print the rubric, to start your own from"),
        END_OF_OPTIONS};
    g_auto(GStrv) operands = parse_arguments(
        &(usage){"classay grade", "--task NAME --out DIR SUBMISSION...",
                 "Builds folders and zips in a sandbox, and marks them by a rubric.", 0, UINT_MAX,
                 options},
        arguments);
    const int status = !operands || !has_fitting_options(&given, tasks, operands) ? EXIT_NOT_RUN
                       : given.merges ? merge_grades(&given, operands)
                                      : load_and_run(&given, operands);
    free_option_values(options);
    pass_on_interruption();
    return status;
}
