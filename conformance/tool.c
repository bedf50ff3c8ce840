#include "tool.h"

#include "clock.h"
#include "transcript.h"

#include <math.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_COMPLAINT_BYTES = 1024, MICROSECONDS_BETWEEN_ASKING = 100 };

static void prepare_child(void *setup)
{
    const tool_setup *how = setup;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){how->most_bytes, how->most_bytes});
    if (isfinite(how->seconds)) { /* so that it can be ended along with its children */
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
}

/* A tool may close its stderr long before it ends, so that pipe tells only when to start asking. */
static bool await_exit(GPid child, transcript *complaints, const tool_setup *how, int *outcome)
{
    const double deadline = seconds_now() + how->seconds;
    transcript_await(complaints, complaints->pipe, 0, deadline, how->interrupted);
    while (waitpid(child, outcome, WNOHANG) == 0) {
        if (*how->interrupted || seconds_now() > deadline) {
            kill(-child, SIGKILL);
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return false;
        }
        g_usleep(MICROSECONDS_BETWEEN_ASKING);
    }
    return true;
}

classay_status run_tool_with(const char *const *words, const tool_setup *setup, int *outcome,
                             classay_error *error)
{
    tool_setup how = *setup;
    g_auto(transcript) complaints = transcript_new(KEPT_COMPLAINT_BYTES, UINT64_MAX);
    const int errors = transcript_connect(&complaints);
    g_autoptr(GError) failure = NULL;
    GPid child;
    g_spawn_async_with_pipes_and_fds(NULL, words, how.environment,
                                     G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, prepare_child,
                                     &how, how.input, how.output < 0 ? errors : how.output, errors,
                                     NULL, NULL, 0, &child, NULL, NULL, NULL, &failure);
    close(errors);
    if (failure)
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", failure->message);
    *outcome = -1;
    const bool has_ended = await_exit(child, &complaints, &how, outcome);
    transcript_disconnect(&complaints);
    if (!has_ended) {
        *outcome = 0;
        return *how.interrupted
                   ? CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "interrupted")
                   : CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "no end within %.1f s", how.seconds);
    }
    if (*outcome == 0)
        return CLASSAY_OK;
    const bool is_too_large =
        how.output >= 0 && lseek(how.output, 0, SEEK_END) == (off_t)how.most_bytes;
    return CLASSAY_FAIL(error, is_too_large ? CLASSAY_BAD_FILE : CLASSAY_IO_ERROR, "%s",
                        complaints.text->len ? g_strchomp(complaints.text->str) : words[0]);
}

classay_status run_tool(const char *const *words, int output, uint64_t most_bytes,
                        classay_error *error)
{
    return run_tool_with(words,
                         &(tool_setup){-1, output, most_bytes, NULL, HUGE_VAL, &(sig_atomic_t){0}},
                         &(int){0}, error);
}
