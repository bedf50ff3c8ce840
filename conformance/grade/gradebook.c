#include "gradebook.h"

#include "files.h"
#include "views/views.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLASS_FILE "class.json"
#define SEED_FILE "seed"
#define MARKS_FOLDER "marks"
#define MOST_SCORE 1e15 /* more than a rubric can give, and safe to add up */

/* Of a mark, a part or a group. A score that was edited into text must not count as 0. */
static classay_status check_scored(const json_t *record, const char *path, classay_error *error)
{
    static const char *const scores[] = {"score", "max_score"};
    static const char *const lists[] = {"parts", "groups"};
    for (size_t i = 0; i < G_N_ELEMENTS(scores); i++) {
        const json_t *score = json_object_get(record, scores[i]);
        const char *name = text_field(record, "name");
        if (score && (!json_is_number(score) || fabs(json_number_value(score)) > MOST_SCORE))
            return CLASSAY_FAIL(
                error, CLASSAY_BAD_FILE,
                "%s: the %s of %.80s must be a number within %g of 0, with no quotes", path,
                scores[i], *name ? name : "the whole", MOST_SCORE);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH_IN (record, lists[i], inner)
            if (check_scored(inner, path, error) != CLASSAY_OK)
                return CLASSAY_BAD_FILE;
    return check_case_records(json_object_get(record, "cases"), path, error);
}

/* Gives NULL if the file is not there. */
static classay_status read_stored(const char *folder, const char *name, json_t **stored,
                                  classay_error *error)
{
    *stored = NULL;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return CLASSAY_OK;
    const classay_status status = read_json_file(path, stored, error);
    if (status != CLASSAY_OK)
        return status;
    make_printable(*stored);
    const json_int_t version = integer_field(*stored, "format_version");
    if (version > GRADES_FORMAT_VERSION)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s has format %lld and needs a later classay",
                            path, version);
    if (version < 1 || !*text_field(*stored, "task") || !*text_field(*stored, "assignment"))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "%s was not written by `classay grade`: it needs an integer "
                            "format_version, a task and an assignment",
                            path);
    return check_scored(*stored, path, error);
}

static classay_status write_stored(const char *folder, const char *name, const json_t *stored,
                                   classay_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return write_report(path, write_json, stored, error);
}

static bool is_current(const json_t *mark, const json_t *class)
{
    return strcmp(text_field(mark, "assignment"), text_field(class, "assignment")) == 0;
}

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

classay_status gradebook_open(const char *out, const char *task, classay_error *error)
{
    static const char *const written[] = {"grades.csv", "grades.json", "grades.xml",
                                          "index.html", "feedback",    "details"};
    /* Views come after the class file, so in this order another shard's cannot be misread. */
    const char *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(written) && !found; i++)
        found = has_file(out, written[i]) ? written[i] : NULL;
    json_auto_t *earlier = NULL;
    classay_status status = read_stored(out, CLASS_FILE, &earlier, error);
    if (status != CLASSAY_OK)
        return status;
    if (found && !earlier)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "%s/%s is not from `classay grade`, so it is not written over", out,
                            found);
    if (earlier && strcmp(text_field(earlier, "task"), task) != 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "%s holds grades for the %s task, so they are not written over", out,
                            text_field(earlier, "task"));
    g_autofree char *marks = g_build_filename(out, MARKS_FOLDER, NULL);
    status = make_folder(out, 0700, error);
    return status == CLASSAY_OK ? make_folder(marks, 0700, error) : status;
}

uint64_t draw_secret_seed(void)
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0)
        g_error("cannot draw a seed: %s", g_strerror(errno));
    return bits >> 11; /* what a reader of JSON that has only doubles still keeps */
}

/* Of shards that start together, the first to link its draft decides for all. */
static classay_status record_seed(const char *path, uint64_t seed, bool replaces,
                                  classay_error *error)
{
    output_file file;
    classay_status status = output_open(&file, path, error);
    if (status == CLASSAY_OK) {
        fchmod(fileno(file.stream), 0600);
        fprintf(file.stream, "%" PRIu64 "\n", seed);
        status = output_close(&file, error);
    }
    if (status == CLASSAY_OK &&
        (replaces || !file.draft || (link(file.draft, path) != 0 && errno != EEXIST)))
        status = output_publish(&file, error);
    output_clear(&file);
    return status;
}

classay_status gradebook_seed(const char *out, bool is_given, uint64_t *seed, classay_error *error)
{
    g_autofree char *path = g_build_filename(out, SEED_FILE, NULL);
    g_autofree char *text = NULL;
    classay_status status =
        record_seed(path, is_given ? *seed : draw_secret_seed(), is_given, error);
    if (status == CLASSAY_OK)
        status = read_text_file(path, &text, error);
    if (status == CLASSAY_OK &&
        !g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, INT64_MAX, seed, NULL))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s must hold one whole number", path);
    return status;
}

classay_status gradebook_enrol(const char *out, const char *task, const char *assignment,
                               const GPtrArray *submissions, classay_error *error)
{
    json_t *enrolled = json_object();
    json_auto_t *class = json_pack("{si ss ss so}", "format_version", GRADES_FORMAT_VERSION, "task",
                                   task, "assignment", assignment, "submissions", enrolled);
    /* Whoever an earlier run did not reach is still waiting, unless the work is gone. */
    json_auto_t *earlier = NULL;
    const classay_status status = read_stored(out, CLASS_FILE, &earlier, error);
    const char *stem;
    json_t *entry;
    json_object_foreach (json_object_get(earlier, "submissions"), stem, entry)
        if (is_current(earlier, class) &&
            g_file_test(text_field(entry, "path"), G_FILE_TEST_EXISTS))
            json_object_set(enrolled, stem, entry);
    for (guint i = 0; i < submissions->len; i++) {
        const submission *work = submissions->pdata[i];
        json_object_set_new(enrolled, work->stem, entry = json_object());
        set_text_field(entry, "name", work->name);
        set_text_field(entry, "path", work->path);
    }
    return status == CLASSAY_OK ? write_stored(out, CLASS_FILE, class, error) : status;
}

classay_status gradebook_read_mark(const char *out, const char *stem, json_t **mark,
                                   classay_error *error)
{
    g_autofree char *name = g_strconcat(MARKS_FOLDER "/", stem, ".json", NULL);
    return read_stored(out, name, mark, error);
}

classay_status gradebook_write_mark(const char *out, const char *stem, const json_t *mark,
                                    classay_error *error)
{
    g_autofree char *name = g_strconcat(MARKS_FOLDER "/", stem, ".json", NULL);
    return write_stored(out, name, mark, error);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_stems(const char *out)
{
    GPtrArray *stems = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_build_filename(out, MARKS_FOLDER, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.' && g_str_has_suffix(name, ".json"))
            g_ptr_array_add(stems, g_strndup(name, strlen(name) - strlen(".json")));
    g_ptr_array_sort(stems, compare_names);
    return stems;
}

static classay_status read_class(const char *out, json_t **class, classay_error *error)
{
    const classay_status status = read_stored(out, CLASS_FILE, class, error);
    if (status == CLASSAY_OK && !*class)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s holds no grades", out);
    return status;
}

classay_status gradebook_merge(const char *out, const char *shard, classay_error *error)
{
    json_auto_t *theirs = NULL;
    json_auto_t *ours = NULL;
    classay_status status = read_class(shard, &theirs, error);
    if (status == CLASSAY_OK)
        status = gradebook_open(out, text_field(theirs, "task"), error);
    if (status == CLASSAY_OK)
        status = read_stored(out, CLASS_FILE, &ours, error);
    if (status != CLASSAY_OK)
        return status;
    if (ours && !is_current(ours, theirs))
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "%s was marked with another rubric or seed; give the shards one --out, "
                            "or one --seed",
                            shard);
    json_object_update(json_object_get(theirs, "submissions"),
                       json_object_get(ours, "submissions"));
    status = write_stored(out, CLASS_FILE, theirs, error);

    g_autoptr(GPtrArray) stems = list_stems(shard);
    for (guint i = 0; i < stems->len && status == CLASSAY_OK; i++) {
        json_auto_t *mark = NULL;
        status = gradebook_read_mark(shard, stems->pdata[i], &mark, error);
        json_auto_t *rival = NULL;
        if (status == CLASSAY_OK)
            status = gradebook_read_mark(out, stems->pdata[i], &rival, error);
        if (status != CLASSAY_OK || !is_current(mark, theirs) ||
            (is_current(rival, theirs) &&
             integer_field(rival, "checked_at") > integer_field(mark, "checked_at")))
            continue;
        status = gradebook_write_mark(out, stems->pdata[i], mark, error);
        if (status == CLASSAY_OK)
            status = gradebook_seed(out, true, &(uint64_t){(uint64_t)integer_field(mark, "seed")},
                                    error);
    }
    return status;
}

classay_status gradebook_collect(const char *out, json_t **grades, classay_error *error)
{
    json_auto_t *class = NULL;
    classay_status status = read_class(out, &class, error);
    json_t *waiting = json_object_get(class, "submissions");
    json_t *marks = json_array();
    json_t *unmarked = json_array();
    *grades = json_pack("{si ss so so}", "format_version", GRADES_FORMAT_VERSION, "task",
                        text_field(class, "task"), "submissions", marks, "unmarked", unmarked);

    g_autoptr(GPtrArray) stems = list_stems(out);
    for (guint i = 0; i < stems->len && status == CLASSAY_OK; i++) {
        json_auto_t *mark = NULL;
        status = gradebook_read_mark(out, stems->pdata[i], &mark, error);
        if (!is_current(mark, class) && json_object_get(waiting, stems->pdata[i]))
            continue;
        if (!is_current(mark, class))
            json_array_append_new(json_object_get(mark, "flags"),
                                  json_string("marked with an earlier rubric or seed"));
        json_object_del(waiting, stems->pdata[i]);
        set_text_field(mark, "file", stems->pdata[i]);
        json_array_append(marks, mark);
    }
    const char *stem;
    json_t *entry;
    json_object_foreach (waiting, stem, entry)
        json_array_append_new(unmarked, json_string(text_field(entry, "name")));
    return status;
}
