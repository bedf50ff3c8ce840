/* The process in which a subject runs. job.h describes how the runner talks to it. */
#include "worker.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Each version's table ends where the next one's slots begin. */
static const size_t table_bytes[] = {
    [1] = offsetof(classay_plugin, dot_batched), [2] = sizeof(classay_plugin)};
_Static_assert(sizeof table_bytes / sizeof *table_bytes == CLASSAY_PLUGIN_VERSION + 1,
               "a version has no size");

static classay_status open_queue(worker *self, const char *choice, greeting *hello)
{
    classay_error *error = &hello->error;
    classay_device *devices;
    size_t count;
    size_t index = 0;
    classay_status status = classay_list_devices(&devices, &count, error);
    if (status == CLASSAY_OK)
        status = classay_choose_device(devices, count, choice, &index, error);
    if (status == CLASSAY_OK)
        status = classay_create_queue(
            &devices[index], self->out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0,
            &self->queue, error);
    if (status == CLASSAY_OK)
        status =
            classay_check_opencl(clGetCommandQueueInfo(self->queue, CL_QUEUE_CONTEXT,
                                                       sizeof(cl_context), &self->context, NULL),
                                 "examining the queue", error);
    if (status == CLASSAY_OK)
        snprintf(hello->device, sizeof hello->device, "%s", devices[index].name);
    free(devices);
    return status;
}

static bool own_memory_is_usable(const classay_plugin *subject)
{
    if (!subject->allocate && !subject->release && !subject->transfer)
        return true;
    for (unsigned algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        if (subject_forms(subject, algorithm) & DEVICE_FORM)
            return false;
    return subject->allocate && subject->release && subject->transfer && !subject->dot_batched;
}

static classay_status open_subject(worker *self, const char *path, const char *device,
                                   const char *variant, greeting *hello)
{
    classay_error *error = &hello->error;
    void *module = dlopen(path, RTLD_NOW);
    const classay_plugin *table = module ? dlsym(module, "classay_subject") : NULL;
    if (!table)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s", dlerror());
    if (table->version < 1 || table->version > CLASSAY_PLUGIN_VERSION)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s has plug-in version %u, not 1 to %d", path,
                            table->version, CLASSAY_PLUGIN_VERSION);
    memcpy(&self->subject, table, table_bytes[table->version]);

    if (!own_memory_is_usable(&self->subject))
        return CLASSAY_FAIL(
            error, CLASSAY_BAD_FILE,
            "%s has memory of its own, which takes allocate, release and transfer, and "
            "allows only the read and host forms",
            path);
    if (*variant && !self->subject.open)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s has no variants", path);
    if (self->subject.allocate && self->out_of_order)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED,
                            "the subject does not compute on the queue");

    snprintf(hello->name, sizeof hello->name, "%s",
             self->subject.name ? self->subject.name : "plug-in");
    hello->claims = self->subject.claims;
    const bool has_device = strcmp(device, "ref") != 0;
    for (unsigned algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        hello->forms[algorithm] = subject_forms(&self->subject, algorithm);
        if (!has_device && hello->forms[algorithm] & (DEVICE_FORM | READ_FORM))
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s needs an OpenCL device", path);
    }

    const classay_status status = has_device ? open_queue(self, device, hello) : CLASSAY_OK;
    if (status != CLASSAY_OK || !self->subject.open)
        return status;
    return self->subject.open(self->queue, variant, &self->state, error);
}

static void serve(worker *self, FILE *in, FILE *out)
{
    for (request next; fread(&next, sizeof next, 1, in) == 1;) {
        classay_error error = {0};
        if (recorder_pause)
            recorder_pause(next.kind == FETCH);
        self->copy = next.copy;
        if (next.kind == LOAD)
            worker_load(self, &next.work, in, &error);
        else if (next.kind == FETCH)
            worker_fetch(self, out, &error);
        else if (next.kind == SPOIL)
            worker_spoil(self, &error);
        else if (next.kind != RUN)
            worker_move_samples(self, &next, out, &error);
        for (uint64_t i = 0; next.kind == RUN && i < next.calls && error.status == CLASSAY_OK;
             i++) {
            self->copy = (unsigned)((next.copy + i) % self->work.copies);
            error.status = worker_run(self, &error);
        }
        fwrite(&error, sizeof error, 1, out);
        fflush(out);
    }
}

static void end_with_children(int signal_number)
{
    (void)signal_number;
    kill(0, SIGKILL);
}

int main(int argc, char **argv)
{
    FILE *in = argc == (recorder_start ? 6 : 5) ? fdopen(WORKER_CHANNEL, "rb") : NULL;
    FILE *out = in ? fdopen(fcntl(WORKER_CHANNEL, F_DUPFD_CLOEXEC, 0), "wb") : NULL;
    if (!out) {
        fputs("classay-worker is started by `classay check`, `bench` and `grade`.\n", stderr);
        return 2;
    }
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC); /* a subject's own children must not hold it open */

    signal(ORPHAN_SIGNAL, end_with_children);
    setvbuf(stdout, NULL, _IONBF, 0); /* what a subject prints must arrive during its own case */
    if (recorder_start)
        recorder_start(argv[5]);

    worker self = {.out_of_order = strcmp(argv[3], "unordered") == 0};
    greeting hello = {0};
    hello.error.status = open_subject(&self, argv[1], argv[2], argv[4], &hello);
    fwrite(&hello, sizeof hello, 1, out);
    fflush(out);
    if (hello.error.status == CLASSAY_OK) {
        serve(&self, in, out);
        worker_free_arrays(&self);
        if (self.subject.close)
            self.subject.close(self.state);
    }
    classay_release_queue(self.queue);
    return 0;
}
