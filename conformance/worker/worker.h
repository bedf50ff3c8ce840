#ifndef CLASSAY_WORKER_H
#define CLASSAY_WORKER_H

#include "job.h"

#include <stdio.h>

typedef struct {
    classay_plugin subject;
    void *state;
    cl_command_queue queue;
    cl_context context;
    bool out_of_order;

    job work;
    unsigned form, copy;
    struct {
        cl_mem memory; /* one of these two */
        char *host;
        uint64_t bytes; /* with every copy */
    } arrays[MAX_ARRAYS];
    void *answer; /* room for a call's answer as doubles */
} worker;

/* Copies of an array lie whole pages apart, so that each is aligned like the first. */
static inline uint64_t copy_start(const job_array *array, unsigned copy)
{
    return copy * ((array->bytes + 4095) / 4096 * 4096);
}

/* arrays.c. These move all their bytes even after a failure, to keep in step with the runner. */
void worker_load(worker *self, const job *work, FILE *from, classay_error *error);
void worker_fetch(worker *self, FILE *to, classay_error *error);
void worker_spoil(worker *self, classay_error *error);
void worker_move_samples(worker *self, request *order, FILE *to, classay_error *error);
void worker_free_arrays(worker *self);

/* calls.c */
unsigned subject_forms(const classay_plugin *subject, unsigned algorithm);
classay_status call_subject(worker *self, const classay_events *events, classay_error *error);

/* run.c: one call, to the point where its outputs are complete. */
classay_status worker_run(worker *self, classay_error *error);

/* recorder.c, which only classay-recorder has. Elsewhere these are NULL. */
__attribute__((weak)) void recorder_start(const char *path);
__attribute__((weak)) void recorder_pause(bool pauses);
__attribute__((weak)) void recorder_name(cl_mem buffer, size_t array);

#endif
