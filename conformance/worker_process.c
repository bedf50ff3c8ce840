#include "worker_process.h"

#include "clock.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIDYING_SECONDS = 5 };

static bool await_channel(worker_process *self, short event, double deadline)
{
    return transcript_await(&self->printed, self->channel, event, deadline, self->interrupted);
}

/* A limit that the worker broke goes into the verdict. */
static int kill_and_reap(worker_process *self, verdict *result)
{
    int outcome = 0;
    if (self->box) {
        outcome = sandbox_stop(self->box, &self->printed, result);
    } else {
        kill(-self->pid, SIGKILL);
        kill(self->pid, SIGKILL); /* in case it left its group */
        while (waitpid(self->pid, &outcome, 0) < 0 && errno == EINTR)
            continue;
    }
    transcript_disconnect(&self->printed);
    close(self->channel);
    self->is_running = false;
    return outcome;
}

static bool transfer(worker_process *self, short direction, void *bytes, size_t count,
                     double deadline, verdict *result)
{
    for (size_t done = 0; done < count;) {
        if (!await_channel(self, direction, deadline)) {
            kill_and_reap(self, result);
            if (verdict_set(result, TIMEOUT, "no answer within %.1f s", self->seconds))
                result->is_overrun = true;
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
            verdict_ended(result, kill_and_reap(self, result));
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
    result->is_declined = result->status == SKIP;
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
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        g_error("cannot connect to a worker: %s", g_strerror(errno));
    for (size_t end = 0; end < 2; end++)
        setsockopt(channel[end], SOL_SOCKET, SO_SNDBUF, &(int){CHUNK_BYTES}, sizeof(int));
    const int output = transcript_connect(&self->printed);
    g_autoptr(GError) failure = NULL;
    if (self->box)
        sandbox_start(self->box, arguments, -1, output, channel[1]);
    else
        g_spawn_async_with_pipes_and_fds(
            NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, detach_child, NULL, -1, output,
            output, &channel[1], &(int){WORKER_CHANNEL}, 1, &self->pid, NULL, NULL, NULL, &failure);
    close(channel[1]);
    close(output);
    self->channel = channel[0];
    self->is_running = !failure;
    if (failure) {
        close(self->channel);
        transcript_disconnect(&self->printed);
        verdict_set(result, CRASH, "%s", failure->message);
        return false;
    }
    if (!transfer(self, POLLIN, &self->hello, sizeof self->hello, seconds_now() + self->seconds,
                  result))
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
    const double deadline = seconds_now() + self->seconds;
    request load = {.kind = LOAD, .work = prepared->work};
    self->copies = prepared->work.copies;
    self->latest_copy = 0;
    bool ok = transfer(self, POLLOUT, &load, sizeof load, deadline, result);
    for (size_t i = 0; i < MAX_ARRAYS && ok; i++)
        ok = transfer(self, POLLOUT, prepared->arrays[i], prepared->work.arrays[i].bytes, deadline,
                      result);
    return ok && take_answer(self, deadline, result);
}

static unsigned worker_copy_after(const worker_process *self, uint64_t calls)
{
    return (unsigned)((self->latest_copy + calls) % self->copies);
}

bool worker_spoil_outputs(worker_process *self, uint64_t calls, verdict *result)
{
    const double deadline = seconds_now() + self->seconds;
    request spoil = {.kind = SPOIL, .copy = worker_copy_after(self, calls)};
    return transfer(self, POLLOUT, &spoil, sizeof spoil, deadline, result) &&
           take_answer(self, deadline, result);
}

void worker_suspend(const worker_process *self, bool suspends)
{
    if (self->is_running && !self->box)
        kill(-self->pid, suspends ? SIGSTOP : SIGCONT);
}

bool worker_call(worker_process *self, uint64_t calls, double *elapsed, verdict *result)
{
    request run = {.kind = RUN, .calls = calls, .copy = worker_copy_after(self, 1)};
    self->latest_copy = worker_copy_after(self, calls);
    const double start = seconds_now();
    const bool ok = transfer(self, POLLOUT, &run, sizeof run, start + self->seconds, result) &&
                    take_answer(self, start + self->seconds, result);
    *elapsed = seconds_now() - start;
    self->longest_call = MAX(self->longest_call, *elapsed);
    return ok;
}

bool worker_exchange_samples(worker_process *self, request *order, verdict *result)
{
    const double deadline = seconds_now() + self->seconds;
    return transfer(self, POLLOUT, order, sizeof *order, deadline, result) &&
           (order->kind == POKE ||
            transfer(self, POLLIN, order->samples, sizeof order->samples, deadline, result)) &&
           take_answer(self, deadline, result);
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
    const double deadline = seconds_now() + self->seconds;
    request fetch = {.kind = FETCH, .copy = self->latest_copy};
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
    if (!self->is_running)
        return;
    if (is_trusted && !self->box && shutdown(self->channel, SHUT_WR) == 0)
        await_channel(self, POLLIN, seconds_now() + TIDYING_SECONDS);
    kill_and_reap(self, &(verdict){0});
}
