#include "opening.h"

#include "files.h"
#include "gradebook.h"
#include "text.h"

static void add_resolved(GStrvBuilder *list, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *resolved = paths[i] && *paths[i] ? resolve_path(paths[i]) : NULL;
        ADD_WORDS(list, resolved);
    }
}

/* What a sandbox must not show, even if it lies among the system's folders. */
static char **list_secrets(const assignment *task, const GPtrArray *submissions,
                           const char *const *private_paths, size_t private_count)
{
    const char *const always[] = {task->out, g_get_home_dir(), task->run.tools, "/proc/self/exe"};
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    add_resolved(list, always, G_N_ELEMENTS(always));
    add_resolved(list, private_paths, private_count);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < submissions->len; i++) {
        const submission *work = submissions->pdata[i];
        char *folder = g_path_get_dirname(work->path); /* with the work of those not named */
        ADD_WORDS(list, work->path, g_hash_table_add(folders, folder) ? folder : NULL);
    }
    return g_strv_builder_end(list);
}

classay_status open_class(assignment *task, const GPtrArray *submissions, bool is_seed_given,
                          const char *const *private_paths, size_t private_count,
                          classay_error *error)
{
    classay_status status = gradebook_open(task->out, task->task, error);
    if (status == CLASSAY_OK && !is_seed_given)
        status = gradebook_seed(task->out, false, &task->run.seed, error);
    task->secrets = list_secrets(task, submissions, private_paths, private_count);
    task->box.hidden = (const char *const *)task->secrets;
    if (status == CLASSAY_OK)
        status = assignment_prepare(task, error);
    if (status == CLASSAY_OK)
        status = gradebook_enrol(task->out, task->task, task->digest, submissions, error);
    /* Last, since with another seed the next run marks the whole class again. */
    if (status == CLASSAY_OK && is_seed_given)
        status = gradebook_seed(task->out, true, &task->run.seed, error);
    return status;
}
