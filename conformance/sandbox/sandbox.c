#include "sandbox.h"

#include "clock.h"
#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEEPER_SECONDS = 20, KEPT_COMPLAINT_BYTES = 1024 };

/* Drivers start threads for every core, which a rubric's author should not have to count. */
enum { THREADS_PER_CORE = 4 };

/* Numbers that distributions give to no account. */
enum { FIRST_SPARE_USER = 61184, SPARE_USERS = 4096 };

static cpu_set_t choose_cores(const sandbox_setup *setup)
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    for (unsigned core = 0, rank = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && rank++ % setup->shares != setup->share)
            CPU_CLR(core, &cores);
    return cores;
}

/* Only what finds compilers and drivers is passed on: a teacher's environment holds secrets. */
static char **make_environment(const sandbox *self)
{
    static const char *const passed[] = {
        "PATH",      "LD_LIBRARY_PATH",   "LIBRARY_PATH",      "OCL_ICD_*",         "POCL_*",
        "RUSTICL_*", "*_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "GPU_DEVICE_ORDINAL"};
    char **kept = NULL;
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
            if (g_pattern_match_simple(passed[i], *name))
                kept = g_environ_setenv(kept, *name, g_getenv(*name), TRUE);
    g_autofree char *home = g_build_filename(self->scratch, HOME_FOLDER, NULL);
    g_autofree char *headers = g_build_filename(self->provided, "include", NULL);
    kept = g_environ_unsetenv(kept, "POCL_CACHE_DIR");
    /* On one thread a race ends the same way each time, however many cores the job has. */
    if (!self->setup.is_for_timing) {
        kept = g_environ_setenv(kept, "POCL_MAX_PTHREAD_COUNT", "1", TRUE); /* before PoCL 4 */
        kept = g_environ_setenv(kept, "POCL_CPU_MAX_CU_COUNT", "1", TRUE);
    }
    kept = g_environ_setenv(kept, "HOME", home, TRUE);
    kept = g_environ_setenv(kept, "TMPDIR", self->scratch, TRUE);
    return g_environ_setenv(kept, "CPATH", headers, TRUE);
}

/* The page is sealed, so that a command can neither grow it nor pull it from under this process. */
static void make_meter(sandbox *self)
{
    self->meter_file = memfd_create("meter", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(self->meter_file, sizeof *self->meter) != 0 ||
        fcntl(self->meter_file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0 ||
        (self->meter = mmap(NULL, sizeof *self->meter, PROT_READ | PROT_WRITE, MAP_SHARED,
                            self->meter_file, 0)) == MAP_FAILED)
        g_error("cannot make a launch meter: %s", g_strerror(errno));
}

static bool take_ending(sandbox *self, keeper_ending *ending)
{
    ssize_t got = -1;
    while (!self->is_lost && (got = recv(self->control, ending, sizeof *ending, 0)) < 0 &&
           errno == EINTR)
        continue;
    self->is_lost = got != sizeof *ending;
    return !self->is_lost;
}

static void leave_the_terminal(void *unused)
{
    (void)unused;
    setpgid(0, 0);
}

static classay_status start_keeper(sandbox *self, classay_error *error)
{
    const sandbox_setup *setup = &self->setup;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!setup->trusts_container)
        add_bubblewrap_arguments(builder, self);
    g_autofree char *keeper = g_build_filename(
        setup->trusts_container ? setup->provided : self->provided, "classay-keeper", NULL);
    g_strv_builder_add(builder, keeper);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) environment = make_environment(self);

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", g_strerror(errno));
    self->control = ends[0];
    setsockopt(self->control, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){KEEPER_SECONDS, 0},
               sizeof(struct timeval));
    g_auto(transcript) complaints = transcript_new(KEPT_COMPLAINT_BYTES, UINT64_MAX);
    const int output = transcript_connect(&complaints);
    g_autoptr(GError) failure = NULL;
    g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)words, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, leave_the_terminal, NULL, -1, output,
        output, &ends[1], &(int){KEEPER_CONTROL}, 1, &self->pid, NULL, NULL, NULL, &failure);
    close(ends[1]);
    close(output);

    keeper_terms terms = {.is_in_bubblewrap = !setup->trusts_container,
                          .memory_bytes = setup->limits.memory_mib << 20,
                          .disk_bytes = setup->limits.disk_mib << 20,
                          .threads = setup->limits.processes +
                                     THREADS_PER_CORE * (uint64_t)sysconf(_SC_NPROCESSORS_ONLN),
                          .user = FIRST_SPARE_USER + (uint32_t)getpid() % SPARE_USERS,
                          .cores = choose_cores(setup)};
    g_strlcpy(terms.scratch, self->scratch, sizeof terms.scratch);
    send(self->control, &terms, sizeof terms, MSG_NOSIGNAL);
    if (take_ending(self, &(keeper_ending){0}))
        return CLASSAY_OK;
    transcript_disconnect(&complaints);
    return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "%s",
                        failure ? failure->message : g_strchomp(complaints.text->str));
}

classay_status sandbox_open(sandbox *self, const sandbox_setup *setup, classay_error *error)
{
    *self = (sandbox){.setup = *setup, .control = -1};
    make_meter(self);
    /* A build may keep its path, so each sandbox of one process has the same. */
    self->scratch = setup->trusts_container
                        ? g_strdup_printf("%s/classay-%d", g_get_tmp_dir(), getpid())
                        : g_strdup("/tmp");
    self->work = g_build_filename(self->scratch, WORK_FOLDER, NULL);
    self->provided =
        g_build_filename(setup->trusts_container ? self->scratch : "/", "classay", NULL);
    const classay_status status = start_keeper(self, error);
    if (status != CLASSAY_OK || !setup->trusts_container)
        return status;
    /* With no bubblewrap to show them, our files are copied, so the installation can be private. */
    return RUN_TOOL(error, "sh", "-c", "umask 022; cp -R \"$0\" \"$1\"", setup->provided,
                    self->provided);
}

void sandbox_clear(sandbox *self)
{
    if (!self->meter)
        return;
    close(self->control);
    if (self->pid && self->is_lost)
        kill(self->pid, SIGKILL);
    while (self->pid && waitpid(self->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    munmap(self->meter, sizeof *self->meter);
    close(self->meter_file);
    g_free(self->scratch);
    g_free(self->work);
    g_free(self->provided);
    *self = (sandbox){0};
}

void sandbox_start(sandbox *self, const char *const *arguments, int input, int output, int channel)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (; *arguments; arguments++)
        g_string_append_len(words, *arguments, (gssize)strlen(*arguments) + 1);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const int descriptors[] = {[COMMAND_INPUT] = input < 0 ? nothing : input,
                               [COMMAND_OUTPUT] = output,
                               [COMMAND_CHANNEL] = channel < 0 ? nothing : channel,
                               [COMMAND_METER] = self->meter_file};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptors)] = {0};
    struct cmsghdr *header = (struct cmsghdr *)control;
    *header = (struct cmsghdr){CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, sizeof descriptors);
    const struct msghdr message = {.msg_iov = &(struct iovec){words->str, words->len},
                                   .msg_iovlen = 1,
                                   .msg_control = control,
                                   .msg_controllen = sizeof control};
    self->is_lost = self->is_lost || words->len > MOST_ORDER_BYTES ||
                    sendmsg(self->control, &message, MSG_NOSIGNAL) < 0;
    close(nothing);
}

int sandbox_stop(sandbox *self, const transcript *printed, verdict *result)
{
    const sandbox_limits *limits = &self->setup.limits;
    keeper_ending ending = {.outcome = SIGKILL};
    send(self->control, "", 1, MSG_NOSIGNAL);
    if (!take_ending(self, &ending))
        verdict_set(result, CRASH, "the sandbox stopped answering");
    else if (transcript_is_flooded(printed))
        result->is_overrun =
            verdict_set(result, CRASH, "printed more than %" PRIu64 " MiB", limits->output_mib);
    else if (ending.limit == MEMORY_LIMIT)
        result->is_overrun = verdict_set(result, CRASH, "used more than %" PRIu64 " MiB of memory",
                                         limits->memory_mib);
    else if (ending.limit == DISK_LIMIT ||
             (WIFSIGNALED(ending.outcome) && WTERMSIG(ending.outcome) == SIGXFSZ))
        result->is_overrun =
            verdict_set(result, CRASH, "filled its disk, which holds %" PRIu64 " MiB and %d files",
                        limits->disk_mib, MOST_FILES);
    else if (ending.limit == PROCESS_LIMIT)
        result->is_overrun = verdict_set(
            result, CRASH, "had more than %" PRIu64 " processes and threads", limits->processes);
    return ending.outcome;
}

bool sandbox_run(sandbox *self, const char *const *arguments, int input, int channel,
                 double seconds, transcript *printed, verdict *result)
{
    const int output = transcript_connect(printed);
    sandbox_start(self, arguments, input, output, channel);
    close(output);
    const bool has_ended =
        self->is_lost || transcript_await(printed, self->control, POLLIN, seconds_now() + seconds,
                                          self->setup.interrupted);
    const int outcome = sandbox_stop(self, printed, result);
    transcript_disconnect(printed);
    if (!has_ended && verdict_set(result, TIMEOUT, "did not finish within %g s", seconds))
        result->is_overrun = true;
    if (outcome != 0)
        verdict_ended(result, outcome);
    return result->status == PASS;
}
