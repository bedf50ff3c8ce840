#include "keeper.h"

#include <glib.h>
#include <seccomp.h>

#include <err.h>
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's own limit stops a fork bomb between two looks of the keeper. Unless the command has
 * a user to itself, it may count the teacher's threads too. */
enum { SPARE_THREADS = 32, TEACHERS_THREADS = 4096 };

/* Root ignores the process limit, and owns the devices and the system's files. */
static void give_up_root(uid_t user)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(gid_t));
    glob_t devices = {0};
    glob("/dev/{nvidia*,dri/*,kfd}", GLOB_BRACE, NULL, &devices);
    for (size_t i = 0; i < devices.gl_pathc; i++) {
        struct stat device;
        if (stat(devices.gl_pathv[i], &device) == 0 && device.st_gid != 0)
            g_array_append_val(groups, device.st_gid);
    }
    globfree(&devices);
    if (setgroups(groups->len, (void *)groups->data) != 0 || setgid(user) != 0 || setuid(user) != 0)
        err(EXIT_FAILURE, "cannot become user %u", user);
}

static void lower_limit(unsigned resource, rlim_t most)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, most);
    setrlimit(resource, &limit);
}

static void filter_system_calls(void)
{
    static const struct {
        int call;
        unsigned error, comparisons;
        struct scmp_arg_cmp when;
    } rules[] = {
        /* The network, which matters where there is no bubblewrap to take it away. */
        {SCMP_SYS(socket), EACCES, 1, {0, SCMP_CMP_NE, AF_UNIX, 0}},
        {SCMP_SYS(io_uring_setup), ENOSYS, 0, {0}},
        /* Ways to hold memory that no process is charged for. */
        {SCMP_SYS(memfd_create), ENOSYS, 0, {0}},
        {SCMP_SYS(shmget), ENOSYS, 0, {0}},
        {SCMP_SYS(msgget), ENOSYS, 0, {0}},
        {SCMP_SYS(unshare), EPERM, 1, {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER}},
        {SCMP_SYS(clone), EPERM, 1, {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER}},
        {SCMP_SYS(clone3), ENOSYS, 0, {0}},
        /* The teacher's key rings, and the keeper's own limits. */
        {SCMP_SYS(keyctl), ENOSYS, 0, {0}},
        {SCMP_SYS(add_key), ENOSYS, 0, {0}},
        {SCMP_SYS(request_key), ENOSYS, 0, {0}},
        {SCMP_SYS(prlimit64), EPERM, 1, {0, SCMP_CMP_NE, 0, 0}},
        /* Other jobs' cores. Drivers pin their threads, so this seems to succeed. */
        {SCMP_SYS(sched_setaffinity), 0, 0, {0}},
    };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int code = filter ? 0 : -ENOMEM;
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && code == 0; i++)
        code = seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(rules[i].error), rules[i].call,
                                      rules[i].comparisons, &rules[i].when);
    if (code == 0)
        code = seccomp_load(filter);
    if (code != 0)
        errx(EXIT_FAILURE, "cannot filter system calls: %s", g_strerror(-code));
    seccomp_release(filter);
}

void confine(const keeper_terms *terms)
{
    /* If the machine still runs out of memory, the kernel ends this before anything else. */
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
    sched_setaffinity(0, sizeof terms->cores, &terms->cores);
    const bool is_root = geteuid() == 0;
    if (is_root)
        give_up_root(terms->user);
    lower_limit(RLIMIT_NPROC, terms->threads + (is_root ? SPARE_THREADS : TEACHERS_THREADS));
    lower_limit(RLIMIT_FSIZE, terms->disk_bytes);
    lower_limit(RLIMIT_CORE, 0);
    filter_system_calls();
}
