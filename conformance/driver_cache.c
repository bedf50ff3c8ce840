#include "driver_cache.h"

#include <glib.h>

#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_usable_cache(void)
{
    const char *named = g_getenv("XDG_CACHE_HOME");
    const char *home = g_getenv("HOME");
    const bool is_named = named && *named;
    if (!is_named && !(home && g_file_test(home, G_FILE_TEST_IS_DIR)))
        return false; /* a home folder is not ours to make */
    g_autofree char *cache = is_named ? g_strdup(named) : g_build_filename(home, ".cache", NULL);
    g_autofree char *kernels = g_build_filename(cache, "pocl", "kcache", NULL);
    return g_mkdir_with_parents(cache, 0700) == 0 && access(cache, W_OK) == 0 &&
           (access(kernels, W_OK) == 0 || errno == ENOENT);
}

void provide_driver_cache(void)
{
    if (has_usable_cache())
        return;

    /* It outlives the run, to save compiling again. It holds code, so nobody else may write it. */
    g_autofree char *folder = g_strdup_printf("%s/classay-cache-%u", g_get_tmp_dir(), geteuid());
    mkdir(folder, 0700);
    struct stat seen;
    if (lstat(folder, &seen) == 0 && S_ISDIR(seen.st_mode) && seen.st_uid == geteuid() &&
        (seen.st_mode & 077) == 0)
        g_setenv("XDG_CACHE_HOME", folder, TRUE);
}
