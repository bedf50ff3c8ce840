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
    if (self->arrays[i].memory && self->subject.release)
        self->subject.release(self->state, self->arrays[i].memory);
    else if (self->arrays[i].memory)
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
    free(self->answer);
    self->answer = NULL;
}

static bool lies_on_device(const worker *self, size_t i)
{
    return self->form == DEVICE_FORM ||
           (self->form == READ_FORM && self->work.arrays[i].role != ANSWER);
}

static uint64_t bytes_of_all_copies(const worker *self, size_t i)
{
    return copy_start(&self->work.arrays[i], self->work.copies - 1) + self->work.arrays[i].bytes;
}

static cl_int allocate_array(worker *self, size_t i)
{
    const uint64_t bytes = bytes_of_all_copies(self, i);
    cl_int code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (!lies_on_device(self, i))
        return posix_memalign((void **)&self->arrays[i].host, 4096, bytes) == 0
                   ? CL_SUCCESS
                   : CL_OUT_OF_HOST_MEMORY;
    self->arrays[i].memory =
        self->subject.allocate
            ? self->subject.allocate(self->state, bytes)
            : clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (recorder_name)
        recorder_name(self->arrays[i].memory, i);
    return self->arrays[i].memory ? CL_SUCCESS : code;
}

/* An array of the same size is kept, so that a subject meets old buffers with new contents. */
static void allocate_arrays(worker *self, classay_error *error)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        if (self->arrays[i].bytes != bytes_of_all_copies(self, i) ||
            lies_on_device(self, i) != (self->arrays[i].memory != NULL))
            free_array(self, i);

    free(self->answer);
    self->answer = NULL;
    for (size_t i = 0; i < MAX_ARRAYS && error->status == CLASSAY_OK; i++) {
        const uint64_t bytes = bytes_of_all_copies(self, i);
        cl_int code = self->arrays[i].bytes == bytes ? CL_SUCCESS : allocate_array(self, i);
        if (code == CL_SUCCESS && self->work.arrays[i].role == ANSWER && !self->answer &&
            !(self->answer = malloc(2 * self->work.arrays[i].bytes)))
            code = CL_OUT_OF_HOST_MEMORY;
        if (classay_check_opencl(code, "allocating the case's arrays", error) == CLASSAY_OK)
            self->arrays[i].bytes = bytes;
    }
}

/* Moves bytes into or out of one copy of an array, wherever that lies. */
static void move_bytes(const worker *self, size_t i, unsigned copy, bool writes, uint64_t start,
                       size_t length, void *bytes, classay_error *error)
{
    if (error->status != CLASSAY_OK || length == 0)
        return;
    start += copy_start(&self->work.arrays[i], copy);
    cl_mem memory = self->arrays[i].memory;
    char *host = self->arrays[i].host;
    if (host)
        memcpy(writes ? host + start : bytes, writes ? bytes : host + start, length);
    else if (self->subject.transfer)
        error->status =
            self->subject.transfer(self->state, memory, writes, start, length, bytes, error);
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
    self->form = form_used(work, subject_forms(&self->subject, work->algorithm));
    allocate_arrays(self, error);

    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        for (uint64_t done = 0, length; done < work->arrays[i].bytes; done += length) {
            length = chunk_length(work->arrays[i].bytes, done);
            if (fread(chunk, length, 1, from) != 1)
                exit(EXIT_FAILURE);
            for (unsigned copy = 0; copy < work->copies; copy++)
                move_bytes(self, i, copy, true, done, length, chunk, error);
        }
    }
    if (self->form != HOST_FORM && error->status == CLASSAY_OK)
        classay_check_opencl(clFinish(self->queue), "writing the case's arrays", error);
}

void worker_spoil(worker *self, classay_error *error)
{
    fill_with_poison(chunk, sizeof chunk);
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        /* The guard zones keep whatever was written to them. */
        const job_array *array = &self->work.arrays[i];
        const uint64_t end =
            array->role > INPUT ? (array->offset + array->count) * array->element_size : 0;
        for (uint64_t done = array->offset * array->element_size; done < end; done += CHUNK_BYTES)
            move_bytes(self, i, self->copy, true, done, chunk_length(end, done), chunk, error);
    }
}

void worker_move_samples(worker *self, request *order, FILE *to, classay_error *error)
{
    for (sample *next = order->samples; next < order->samples + MOST_SAMPLES_SENT; next++)
        move_bytes(self, next->array, self->copy, order->kind == POKE, next->start, next->length,
                   next->bytes, error);
    if (order->kind == PEEK)
        fwrite(order->samples, sizeof order->samples, 1, to);
}

void worker_fetch(worker *self, FILE *to, classay_error *error)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        for (uint64_t done = 0, length; done < self->work.arrays[i].bytes; done += length) {
            length = chunk_length(self->work.arrays[i].bytes, done);
            move_bytes(self, i, self->copy, false, done, length, chunk, error);
            fwrite(chunk, length, 1, to);
        }
    }
}
