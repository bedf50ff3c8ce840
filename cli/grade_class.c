#include "grade.h"

#include "catalogue.h"
#include "files.h"
#include "grade/class.h"
#include "grade/gradebook.h"
#include "grade/opening.h"
#include "grade/views/views.h"
#include "interruption.h"
#include "text.h"

typedef struct {
    size_t planned, done, kept;
    json_t *latest;
} progress;

static void show_mark(const json_t *mark, bool was_kept, void *user)
{
    progress *so_far = user;
    so_far->done++;
    so_far->kept += was_kept;
    json_decref(so_far->latest);
    so_far->latest = json_deep_copy(mark);
    if (so_far->planned == 1) {
        json_auto_t *view = student_view(mark);
        write_mark_text(stdout, view);
    }
    g_autofree char *score = describe_score(mark);
    g_autofree char *flags = describe_flags(mark);
    printf("%12s %7lld launches  %s%s%s\n", score, integer_field(mark, "launches"),
           text_field(mark, "submission"), *flags ? "  ! " : "", flags);
    fflush(stdout);
}

/* A shard's reports leave out who is not marked: that may be another shard's business. */
static classay_status publish(const grade_options *given, size_t *unmarked, classay_error *error)
{
    json_auto_t *grades = NULL;
    classay_status status = gradebook_collect(given->out, &grades, error);
    if (given->shard)
        json_array_clear(json_object_get(grades, "unmarked"));
    if (status == CLASSAY_OK)
        status = write_views(given->out, grades, error);
    if (status != CLASSAY_OK)
        return status;
    size_t flagged = 0;
    FOR_EACH_IN (grades, "submissions", mark)
        flagged += json_array_size(json_object_get(mark, "flags")) > 0;
    *unmarked = json_array_size(json_object_get(grades, "unmarked"));
    g_autofree char *folder = printable(given->out);
    printf("%zu marked, %zu flagged: see %s/grades.csv and %s/index.html\n",
           json_array_size(json_object_get(grades, "submissions")), flagged, folder, folder);
    return CLASSAY_OK;
}

int merge_grades(const grade_options *given, char **shards)
{
    classay_error error;
    classay_status status = CLASSAY_OK;
    for (; *shards && status == CLASSAY_OK; shards++)
        status = gradebook_merge(given->out, *shards, &error);
    size_t unmarked = 0;
    if (status == CLASSAY_OK)
        status = publish(given, &unmarked, &error);
    return unmarked > 0
               ? complain(EXIT_NOT_RUN, "%zu are not marked; grades.csv says who", unmarked)
               : exit_status_of(status, &error);
}

static classay_status list_shared(const char *text, char ***shared, classay_error *error)
{
    g_auto(GStrv) paths = g_strsplit(text ? text : "", ":", 0);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **path = paths; *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "--share: there is no \"%s\"", *path);
        g_autofree char *resolved = resolve_path(*path);
        g_strv_builder_add(list, resolved);
    }
    *shared = g_strv_builder_end(list);
    return CLASSAY_OK;
}

static classay_status mark_and_publish(const grade_options *given, assignment *task,
                                       const GPtrArray *submissions, unsigned jobs,
                                       classay_error *error)
{
    progress so_far = {.planned = submissions->len};
    classay_status status = mark_class(
        task, submissions, &(class_plan){jobs, given->marks_again, show_mark, &so_far}, error);
    json_auto_t *latest = so_far.latest;
    if (so_far.kept > 0)
        complain(0, "%zu unchanged, whose marks were kept; --again marks them too", so_far.kept);
    const classay_status published =
        publish(given, &(size_t){0}, status == CLASSAY_OK ? error : NULL);
    if (status == CLASSAY_OK && so_far.done < so_far.planned)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                            "stopped after %zu of %zu; the same command goes on from there",
                            so_far.done, so_far.planned);
    status = status == CLASSAY_OK ? published : status;
    if (status == CLASSAY_OK && given->gradescope)
        status = write_report(given->gradescope, write_gradescope, latest, error);
    return status;
}

int grade_class(const grade_options *given, const char *shipped, assignment *task, char **paths)
{
    uint64_t jobs = 0;
    uint64_t shard = 1;
    uint64_t shards = 1;
    if (!parse_count("--jobs", given->jobs, 1, UINT_MAX, &jobs) ||
        !parse_shard(given->shard, &shard, &shards))
        return EXIT_NOT_RUN;

    classay_error error;
    chosen_device chosen;
    g_autoptr(GPtrArray) submissions = NULL;
    g_auto(GStrv) shared = NULL;
    task->out = resolve_path(given->out);
    if (submissions_list((const char *const *)paths, task->out, &submissions, &error) !=
            CLASSAY_OK ||
        list_shared(given->share, &shared, &error) != CLASSAY_OK ||
        check_not_an_input(given->gradescope, given->rubric, &error) != CLASSAY_OK ||
        check_not_an_input(given->gradescope, *paths, &error) != CLASSAY_OK ||
        choose_device(given->device, &chosen, &error) != CLASSAY_OK)
        return exit_status_of(error.status, &error);
    task->run.device = chosen.is_oracle ? NULL : &chosen.device;
    task->run.device_index = chosen.index;

    g_autofree char *provided = g_build_filename(shipped, "inside", NULL);
    task->box = (sandbox_setup){.provided = provided,
                                .trusts_container = given->trusts_container,
                                .shares = 1,
                                .shown = (const char *const *)shared,
                                .interrupted = &interrupted};
    const char *const private_paths[] = {given->rubric, given->gradescope, BUILD_ROOT, SOURCE_ROOT};
    classay_status status = open_class(task, submissions, given->seed != NULL, private_paths,
                                       G_N_ELEMENTS(private_paths), &error);
    catch_interruptions();
    catalogue_keep_shard(submissions, (unsigned)shard, (unsigned)shards);
    if (status == CLASSAY_OK)
        status = mark_and_publish(given, task, submissions, (unsigned)jobs, &error);
    return exit_status_of(status, &error);
}
