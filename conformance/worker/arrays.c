#include "worker.h"

#include <stdlib.h>
#include <string.h>

static char chunk[CHUNK_BYTES];

static size_t chunk_length(uint64_t bytes, uint64_t done)
{
    return bytes - done < CHUNK_BYTES ? bytes - done : CHUNK_BYTES;
}

static void free_array(worker *self, size_t i)
{
    if (self->arrays[i].memory)
        clReleaseMemObject(self->arrays[i].memory);
    free(self->arrays[i].host);
    self->arrays[i].memory = NULL;
    self->arrays[i].host = NULL;
    self->arrays[i].bytes = 0;
}

void worker_free_arrays(worker *self)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        free_array(self, i);
}

/* An array of the same size is kept, so that a subject meets old buffers with new contents. */
static void allocate_arrays(worker *self, classay_error *error)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        if (self->arrays[i].bytes != self->work.arrays[i].bytes ||
            self->on_device != (self->arrays[i].memory != NULL))
            free_array(self, i);

    for (size_t i = 0; i < MAX_ARRAYS && error->status == CLASSAY_OK; i++) {
        const uint64_t bytes = self->work.arrays[i].bytes;
        if (self->arrays[i].bytes == bytes)
            continue;
        cl_int code = CL_SUCCESS;
        if (self->on_device)
            self->arrays[i].memory =
                clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
        else if (posix_memalign((void **)&self->arrays[i].host, 4096, bytes) != 0)
            code = CL_OUT_OF_HOST_MEMORY;
        if (classay_check_opencl(code, "allocating the case's arrays", error) == CLASSAY_OK)
            self->arrays[i].bytes = bytes;
        if (recorder_name && self->on_device)
            recorder_name(self->arrays[i].memory, i);
    }
}

/* Copies bytes into or out of an array, wherever that lies. */
static void move_bytes(const worker *self, size_t i, bool writes, uint64_t start, size_t length,
                       void *bytes, classay_error *error)
{
    if (error->status != CLASSAY_OK || length == 0)
        return;
    cl_mem memory = self->arrays[i].memory;
    char *host = self->arrays[i].host;
    if (host)
        memcpy(writes ? host + start : bytes, writes ? bytes : host + start, length);
    else if (writes)
        classay_check_opencl(
            clEnqueueWriteBuffer(self->queue, memory, CL_TRUE, start, length, bytes, 0, NULL, NULL),
            "writing the case's arrays", error);
    else
        classay_check_opencl(
            clEnqueueReadBuffer(self->queue, memory, CL_TRUE, start, length, bytes, 0, NULL, NULL),
            "reading the case's arrays back", error);
}

void worker_load(worker *self, const job *work, FILE *from, classay_error *error)
{
    self->work = *work;
    self->on_device = runs_on_device(work, subject_forms(self->subject, work->algorithm));
    allocate_arrays(self, error);

    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        for (uint64_t done = 0, length; done < work->arrays[i].bytes; done += length) {
            length = chunk_length(work->arrays[i].bytes, done);
            char *place = self->arrays[i].host ? self->arrays[i].host + done : chunk;
            if (fread(place, length, 1, from) != 1)
                exit(EXIT_FAILURE);
            if (self->on_device)
                move_bytes(self, i, true, done, length, chunk, error);
        }
    }
    if (self->on_device && error->status == CLASSAY_OK)
        classay_check_opencl(clFinish(self->queue), "writing the case's arrays", error);
}

void worker_move_samples(worker *self, request *order, FILE *to, classay_error *error)
{
    for (sample *next = order->samples; next < order->samples + MOST_SAMPLES_SENT; next++)
        move_bytes(self, next->array, order->kind == POKE, next->start, next->length, next->bytes,
                   error);
    if (order->kind == PEEK)
        fwrite(order->samples, sizeof order->samples, 1, to);
}

void worker_fetch(worker *self, FILE *to, classay_error *error)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        for (uint64_t done = 0, length; done < self->arrays[i].bytes; done += length) {
            length = chunk_length(self->arrays[i].bytes, done);
            if (self->on_device)
                move_bytes(self, i, false, done, length, chunk, error);
            fwrite(self->on_device ? chunk : self->arrays[i].host + done, length, 1, to);
        }
    }
}
