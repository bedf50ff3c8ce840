#include "worker_process.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT_BYTES = 4096, POLL_MILLISECONDS = 100, TIDYING_SECONDS = 5 };

static double now(void)
{
    return (double)g_get_monotonic_time() * 1e-6;
}

static bool take_output(worker_process *self)
{
    char block[KEPT_OUTPUT_BYTES];
    const ssize_t got = read(self->output, block, sizeof block);
    for (ssize_t i = 0; i < got; i++)
        g_string_append_c(self->printed, block[i] ? block[i] : '?');
    if (self->printed->len > KEPT_OUTPUT_BYTES) {
        g_string_erase(self->printed, KEPT_OUTPUT_BYTES / 2,
                       (gssize)self->printed->len - KEPT_OUTPUT_BYTES);
        g_string_overwrite(self->printed, KEPT_OUTPUT_BYTES / 2, "\n[...]\n");
    }
    return got > 0;
}

/* Waits for the channel while keeping the worker's output pipe from filling. */
static bool await_channel(worker_process *self, short event, double deadline)
{
    struct pollfd watched[] = {{self->channel, event, 0}, {self->output, POLLIN, 0}};
    while (!*self->interrupted && now() < deadline) {
        if (poll(watched, G_N_ELEMENTS(watched), POLL_MILLISECONDS) <= 0)
            continue;
        if (watched[1].revents && !take_output(self))
            watched[1].fd = -1;
        if (watched[0].revents)
            return true;
    }
    return false;
}

static int kill_and_reap(worker_process *self)
{
    kill(-self->pid, SIGKILL);
    kill(self->pid, SIGKILL); /* in case it left its group */
    int outcome = 0;
    while (waitpid(self->pid, &outcome, 0) < 0 && errno == EINTR)
        continue;
    struct pollfd rest = {self->output, POLLIN, 0};
    for (int blocks = 0; blocks < 64 && poll(&rest, 1, 0) > 0 && take_output(self); blocks++)
        continue;
    close(self->channel);
    close(self->output);
    self->pid = 0;
    return outcome;
}

static bool transfer(worker_process *self, short direction, void *bytes, size_t count,
                     double deadline, verdict *result)
{
    for (size_t done = 0; done < count;) {
        if (!await_channel(self, direction, deadline)) {
            kill_and_reap(self);
            verdict_set(result, TIMEOUT, "no answer within %.1f s", self->seconds);
            return false;
        }
        char *place = (char *)bytes + done;
        const ssize_t moved =
            direction == POLLIN
                ? recv(self->channel, place, count - done, MSG_DONTWAIT)
                : send(self->channel, place, count - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            const int outcome = kill_and_reap(self);
            if (WIFSIGNALED(outcome))
                verdict_set(result, CRASH, "ended by signal %d (%s)", WTERMSIG(outcome),
                            g_strsignal(WTERMSIG(outcome)));
            else
                verdict_set(result, CRASH, "exited with status %d", WEXITSTATUS(outcome));
            return false;
        }
    }
    return true;
}

static bool accept_answer(const classay_error *answer, verdict *result)
{
    if (answer->status != CLASSAY_OK)
        verdict_set(result, answer->status == CLASSAY_UNSUPPORTED ? SKIP : FAIL, "%.*s",
                    (int)sizeof answer->message,
                    *answer->message ? answer->message : "the subject failed without a message");
    return answer->status == CLASSAY_OK;
}

static bool take_answer(worker_process *self, double deadline, verdict *result)
{
    classay_error answer;
    return transfer(self, POLLIN, &answer, sizeof answer, deadline, result) &&
           accept_answer(&answer, result);
}

/* In a group of its own the worker misses Ctrl-C, and can be ended along with its children. */
static void detach_child(void *unused)
{
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, ORPHAN_SIGNAL);
}

bool worker_start(worker_process *self, const char *const *arguments, verdict *result)
{
    int channel[2];
    int output[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0 || pipe(output) != 0)
        g_error("cannot connect to a worker: %s", g_strerror(errno));
    for (size_t end = 0; end < 2; end++)
        setsockopt(channel[end], SOL_SOCKET, SO_SNDBUF, &(int){CHUNK_BYTES}, sizeof(int));
    g_autoptr(GError) failure = NULL;
    const bool has_started = g_spawn_async_with_pipes_and_fds(
        NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, detach_child, NULL, -1, output[1],
        output[1], &channel[1], &(int){WORKER_CHANNEL}, 1, &self->pid, NULL, NULL, NULL, &failure);
    close(channel[1]);
    close(output[1]);
    self->channel = channel[0];
    self->output = output[0];
    if (!has_started) {
        close(self->channel);
        close(self->output);
        verdict_set(result, CRASH, "%s", failure->message);
        return false;
    }
    if (!transfer(self, POLLIN, &self->hello, sizeof self->hello, now() + self->seconds, result))
        return false;
    self->hello.name[sizeof self->hello.name - 1] = '\0';
    if (accept_answer(&self->hello.error, result))
        return true;
    result->is_misuse = self->hello.error.status == CLASSAY_BAD_ARGUMENT ||
                        self->hello.error.status == CLASSAY_BAD_FILE;
    worker_stop(self, true);
    return false;
}

bool worker_send(worker_process *self, const trial *prepared, verdict *result)
{
    const double deadline = now() + self->seconds;
    request load = {.kind = LOAD, .work = prepared->work};
    bool ok = transfer(self, POLLOUT, &load, sizeof load, deadline, result);
    for (size_t i = 0; i < MAX_ARRAYS && ok; i++)
        ok = transfer(self, POLLOUT, prepared->arrays[i], prepared->work.arrays[i].bytes, deadline,
                      result);
    return ok && take_answer(self, deadline, result);
}

bool worker_call(worker_process *self, uint64_t calls, double *elapsed, verdict *result)
{
    request run = {.kind = RUN, .calls = calls};
    const double start = now();
    const bool ok = transfer(self, POLLOUT, &run, sizeof run, start + self->seconds, result) &&
                    take_answer(self, start + self->seconds, result);
    *elapsed = now() - start;
    self->longest_call = MAX(self->longest_call, *elapsed);
    return ok;
}

static bool compare_input(worker_process *self, const job_array *array, const char *original,
                          double deadline, verdict *changes, verdict *result)
{
    static char chunk[CHUNK_BYTES];
    for (uint64_t done = 0, length; done < array->bytes; done += length) {
        length = MIN(array->bytes - done, sizeof chunk);
        if (!transfer(self, POLLIN, chunk, length, deadline, result))
            return false;
        if (memcmp(chunk, original + done, length) == 0)
            continue;
        size_t same = 0;
        while (chunk[same] == original[done + same])
            same++;
        if (verdict_set(changes, FAIL, "%s[%" PRId64 "] was written, and %s is an input",
                        array->name, (int64_t)((done + same) / array->element_size - array->offset),
                        array->name))
            changes->found = (evidence){.place = original + done + same,
                                        .size = 1,
                                        .expected_bits = (uint8_t)original[done + same]};
    }
    return true;
}

bool worker_receive(worker_process *self, trial *prepared, verdict *result)
{
    const double deadline = now() + self->seconds;
    request fetch = {.kind = FETCH};
    verdict changes = {0};
    bool ok = transfer(self, POLLOUT, &fetch, sizeof fetch, deadline, result);
    for (size_t i = 0; i < MAX_ARRAYS && ok; i++) {
        const job_array *array = &prepared->work.arrays[i];
        ok = array->role == INPUT
                 ? compare_input(self, array, prepared->arrays[i], deadline, &changes, result)
                 : transfer(self, POLLIN, prepared->arrays[i], array->bytes, deadline, result);
    }
    if (!ok || !take_answer(self, deadline, result))
        return false;
    if (changes.status != PASS)
        *result = changes;
    return changes.status == PASS;
}

void worker_stop(worker_process *self, bool is_trusted)
{
    if (!self->pid)
        return;
    if (is_trusted && shutdown(self->channel, SHUT_WR) == 0)
        await_channel(self, POLLIN, now() + TIDYING_SECONDS);
    kill_and_reap(self);
}
