/* Threads with handles of their own, some on a shared queue, do every operation at once.
 * `threads misuse` shares a handle, which ThreadSanitizer must notice. */
#include "operations.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 3 };

typedef struct {
    pthread_t thread;
    cl_command_queue shared_queue;
    classay_handle *shared_handle;
    int failures;
} worker;

static bool works(const worker *self, cl_command_queue queue, workbench *bench,
                  const operation *tried)
{
    classay_error error = {.message = "the result is wrong"};
    classay_handle *handle = NULL;
    bool is_right = !tried->variant || !classay_create(queue, tried->variant, &handle, &error);
    for (int round = 0; round < ROUNDS && is_right; round++) {
        const classay_status status =
            tried->run(bench, handle && self->shared_handle ? self->shared_handle : handle, &error);
        is_right = tried->is_sound(bench, status) && status == CLASSAY_OK;
    }
    classay_destroy(handle);
    if (!is_right)
        printf("%s: %s\n", tried->name, error.message);
    return is_right;
}

static void *work(void *argument)
{
    worker *self = argument;
    cl_command_queue own = self->shared_queue ? NULL : open_queue(0);
    cl_command_queue queue = own ? own : self->shared_queue;
    workbench *bench = workbench_new(queue);
    for (const operation *tried = operations; tried->name; tried++)
        self->failures += !works(self, queue, bench, tried);
    workbench_free(bench);
    classay_release_queue(own);
    return NULL;
}

int main(int argc, char **argv)
{
    cl_command_queue queue = open_queue(0);
    classay_handle *handle = NULL;
    if (argc > 1 && strcmp(argv[1], "misuse") == 0)
        classay_create(queue, NULL, &handle, NULL);

    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] =
            (worker){.shared_queue = i % 2 || handle ? queue : NULL, .shared_handle = handle};
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            exit(EXIT_FAILURE);
    }
    int failures = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        failures += workers[i].failures;
    }
    classay_destroy(handle);
    classay_release_queue(queue);
    printf("%d threads, %d failures\n", THREADS, failures);
    return failures > 0;
}
