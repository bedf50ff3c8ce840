#include "tool.h"

#include "transcript.h"

#include <errno.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_COMPLAINT_BYTES = 1024 };

static void limit_output(void *most_bytes)
{
    const rlim_t most = *(uint64_t *)most_bytes;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, most});
}

classay_status run_tool(const char *const *words, int output, uint64_t most_bytes,
                        classay_error *error)
{
    g_auto(transcript) complaints = transcript_new(KEPT_COMPLAINT_BYTES, UINT64_MAX);
    const int errors = transcript_connect(&complaints);
    g_autoptr(GError) failure = NULL;
    GPid child;
    g_spawn_async_with_pipes_and_fds(NULL, words, NULL,
                                     G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, limit_output,
                                     &most_bytes, -1, output < 0 ? errors : output, errors, NULL,
                                     NULL, 0, &child, NULL, NULL, NULL, &failure);
    close(errors);
    if (failure)
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", failure->message);
    transcript_await(&complaints, complaints.pipe, 0, HUGE_VAL, &(sig_atomic_t){0});
    transcript_disconnect(&complaints);
    int outcome = -1;
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    if (outcome == 0)
        return CLASSAY_OK;
    const bool is_too_large = output >= 0 && lseek(output, 0, SEEK_END) == (off_t)most_bytes;
    return CLASSAY_FAIL(error, is_too_large ? CLASSAY_BAD_FILE : CLASSAY_IO_ERROR, "%s",
                        complaints.text->len ? g_strchomp(complaints.text->str) : words[0]);
}
