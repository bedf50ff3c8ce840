#include "parallel.h"

#include <glib.h>

#include <math.h>
#include <unistd.h>

typedef struct {
    parallel_task *task;
    void *user;
    GMutex lock;
    size_t next, count;
    classay_error first_error;
} task_list;

static void *take_tasks(void *shared)
{
    task_list *list = shared;
    for (classay_error error = {0};;) {
        g_mutex_lock(&list->lock);
        if (list->first_error.status == CLASSAY_OK)
            list->first_error = error;
        const size_t index = list->first_error.status == CLASSAY_OK ? list->next++ : list->count;
        g_mutex_unlock(&list->lock);
        if (index >= list->count)
            return NULL;
        error.status = list->task(list->user, index, &error);
    }
}

classay_status run_in_parallel(parallel_task *task, void *user, size_t count, double bytes_each,
                               classay_error *error)
{
    task_list list = {task, user, .count = count};
    g_mutex_init(&list.lock);
    const double threads =
        fmin(fmin((double)count, g_get_num_processors()), host_memory_bytes() / 2 / bytes_each);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    while (helpers->len + 2 <= threads)
        g_ptr_array_add(helpers, g_thread_new("oracle", take_tasks, &list));
    take_tasks(&list);
    for (size_t i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
    g_mutex_clear(&list.lock);
    if (list.first_error.status != CLASSAY_OK)
        *error = list.first_error;
    return list.first_error.status;
}

double host_memory_bytes(void)
{
    const double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    g_autofree char *limit = NULL;
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &limit, NULL, NULL) &&
        g_ascii_isdigit(*limit))
        return fmin(machine, g_ascii_strtod(limit, NULL));
    return machine;
}
