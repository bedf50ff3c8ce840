/* What of the machine a sandbox sees. */
#include "sandbox.h"

#include "text.h"

#include <glob.h>
#include <inttypes.h>
#include <unistd.h>

/* Compilers, libraries and drivers. PoCL reads the size of memory from /sys. */
static const char *const system_folders[] = {"/usr", "/opt", "/sys", NULL};
static const char *const system_links[] = {"/bin", "/sbin", "/lib", "/lib32", "/lib64", NULL};
static const char *const system_settings[] = {"/etc/OpenCL", "/etc/alternatives",
                                              "/etc/ld.so.cache", NULL};

static bool lies_below(const char *path, const char *const *folders)
{
    for (; *folders; folders++)
        if (g_str_has_prefix(path, *folders) && path[strlen(*folders)] == '/')
            return true;
    return false;
}

/* Left to itself, bubblewrap makes the folders above a mount private to their owner. */
static void show_all(GStrvBuilder *words, const char *const *paths)
{
    for (; *paths; paths++) {
        g_autofree char *parent = g_path_get_dirname(*paths);
        ADD_WORDS(words, "--dir", parent, "--ro-bind-try", *paths, *paths);
    }
}

/* Covers those of the paths that the folders would show, and lists the folders among them. */
static void cover(GStrvBuilder *words, const char *const *paths, const char *const *folders,
                  GStrvBuilder *covers)
{
    for (const char *const *path = paths; *path; path++) {
        bool is_needed = lies_below(*path, folders) && g_file_test(*path, G_FILE_TEST_EXISTS);
        for (const char *const *outer = paths; *outer && is_needed; outer++)
            is_needed =
                !lies_below(*path, (const char *[]){*outer, NULL}) || !lies_below(*outer, folders);
        if (is_needed && g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            ADD_WORDS(words, "--tmpfs", *path);
            ADD_WORDS(covers, "--remount-ro", *path);
        } else if (is_needed) {
            ADD_WORDS(words, "--ro-bind", "/dev/null", *path);
        }
    }
}

static void add_devices(GStrvBuilder *words, const char *disk_bytes)
{
    ADD_WORDS(words, "--dev", "/dev", "--perms", "1777", "--size", disk_bytes, "--tmpfs",
              "/dev/shm");
    glob_t devices = {0};
    glob("/dev/{nvidia*,dri,kfd,dxg}", GLOB_BRACE, NULL, &devices);
    for (size_t i = 0; i < devices.gl_pathc; i++)
        ADD_WORDS(words, "--dev-bind", devices.gl_pathv[i], devices.gl_pathv[i]);
    globfree(&devices);
    ADD_WORDS(words, "--remount-ro", "/dev");
}

void add_bubblewrap_arguments(GStrvBuilder *words, const sandbox *self)
{
    const sandbox_setup *setup = &self->setup;
    ADD_WORDS(words, "bwrap", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
              "--unshare-cgroup-try", "--as-pid-1", "--die-with-parent", "--new-session",
              "--cap-drop", "ALL");
    if (geteuid() == 0) /* the keeper stays root, to run commands as somebody else */
        ADD_WORDS(words, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
                  "CAP_KILL");

    g_autofree char *disk_bytes = g_strdup_printf("%" PRIu64, setup->limits.disk_mib << 20);
    ADD_WORDS(words, "--proc", "/proc", "--perms", "1777", "--size", disk_bytes, "--tmpfs",
              self->scratch);
    add_devices(words, disk_bytes);
    show_all(words, system_folders);
    show_all(words, system_settings);
    for (const char *const *link = system_links; *link; link++) {
        g_autofree char *target = g_file_read_link(*link, NULL);
        ADD_WORDS(words, target ? "--symlink" : "--ro-bind-try", target ? target : *link, *link);
    }

    g_autoptr(GStrvBuilder) covers = g_strv_builder_new();
    cover(words, setup->hidden, system_folders, covers);
    show_all(words, setup->shown);
    cover(words, setup->hidden, setup->shown, covers);
    g_auto(GStrv) sealing = g_strv_builder_end(covers);
    add_words(words, (const char *const *)sealing);
    ADD_WORDS(words, "--ro-bind", setup->provided, self->provided, "--remount-ro", "/", "--chdir",
              "/");
}
