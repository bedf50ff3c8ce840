/* A limit on address space breaks GPU drivers, so what commands really hold is watched. */
#include "keeper.h"

#include <glib.h>

#include <ftw.h>
#include <signal.h>
#include <sys/statvfs.h>
#include <unistd.h>

typedef struct {
    pid_t id, parent;
    uint64_t threads, bytes;
} process;

static uint64_t status_field(const char *status, const char *label)
{
    const char *place = strstr(status, label);
    return place ? g_ascii_strtoull(place + strlen(label), NULL, 10) : 0;
}

static GArray *list_processes(void)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(process));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_strdup_printf("/proc/%s/status", name);
        g_autofree char *status = NULL;
        if (!g_ascii_isdigit(*name) || !g_file_get_contents(path, &status, NULL, NULL))
            continue;
        const process found = {
            (pid_t)status_field(status, "\nPid:"), (pid_t)status_field(status, "\nPPid:"),
            status_field(status, "\nThreads:"),
            1024 * (status_field(status, "\nRssAnon:") + status_field(status, "\nRssShmem:") +
                    status_field(status, "\nVmSwap:") + status_field(status, "\nVmPTE:"))};
        g_array_append_val(all, found);
    }
    return all;
}

static GArray *list_descendants(void)
{
    g_autoptr(GArray) all = list_processes();
    GArray *family = g_array_new(FALSE, FALSE, sizeof(process));
    for (guint done = 0; done <= family->len && done <= all->len; done++) {
        const pid_t parent = done == 0 ? getpid() : g_array_index(family, process, done - 1).id;
        for (guint i = 0; i < all->len; i++)
            if (g_array_index(all, process, i).parent == parent)
                g_array_append_val(family, g_array_index(all, process, i));
    }
    return family;
}

void kill_descendants(const keeper_terms *terms)
{
    if (terms->is_in_bubblewrap && getpid() == 1) {
        kill(-1, SIGKILL);
        return;
    }
    g_autoptr(GArray) family = list_descendants();
    for (guint i = 0; i < family->len; i++)
        kill(g_array_index(family, process, i).id, SIGKILL);
}

static int64_t bytes_left, files_left;

static int charge_file(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)path;
    (void)place;
    bytes_left -= kind == FTW_NS ? 0 : 512 * file->st_blocks;
    return bytes_left <= 0 || --files_left < 0;
}

static bool is_disk_full(const keeper_terms *terms)
{
    struct statvfs disk;
    if (terms->is_in_bubblewrap)
        return statvfs(terms->scratch, &disk) == 0 &&
               (disk.f_bfree == 0 || disk.f_files - disk.f_ffree > MOST_FILES);
    bytes_left = (int64_t)terms->disk_bytes;
    files_left = MOST_FILES;
    return nftw(terms->scratch, charge_file, 16, FTW_PHYS) > 0;
}

broken_limit find_broken_limit(const keeper_terms *terms)
{
    g_autoptr(GArray) family = list_descendants();
    uint64_t threads = 0;
    uint64_t bytes = 0;
    for (guint i = 0; i < family->len; i++) {
        threads += g_array_index(family, process, i).threads;
        bytes += g_array_index(family, process, i).bytes;
    }
    return threads > terms->threads      ? PROCESS_LIMIT
           : bytes > terms->memory_bytes ? MEMORY_LIMIT
           : is_disk_full(terms)         ? DISK_LIMIT
                                         : NO_LIMIT;
}
