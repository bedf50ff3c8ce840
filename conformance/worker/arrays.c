#include "worker.h"

#include <stdlib.h>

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
            if (self->on_device && error->status == CLASSAY_OK)
                classay_check_opencl(clEnqueueWriteBuffer(self->queue, self->arrays[i].memory,
                                                          CL_TRUE, done, length, chunk, 0, NULL,
                                                          NULL),
                                     "writing the case's arrays", error);
        }
    }
    if (self->on_device && error->status == CLASSAY_OK)
        classay_check_opencl(clFinish(self->queue), "writing the case's arrays", error);
}

void worker_fetch(worker *self, FILE *to, classay_error *error)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        for (uint64_t done = 0, length; done < self->arrays[i].bytes; done += length) {
            length = chunk_length(self->arrays[i].bytes, done);
            if (self->on_device && error->status == CLASSAY_OK)
                classay_check_opencl(clEnqueueReadBuffer(self->queue, self->arrays[i].memory,
                                                         CL_TRUE, done, length, chunk, 0, NULL,
                                                         NULL),
                                     "reading the case's arrays back", error);
            fwrite(self->on_device ? chunk : self->arrays[i].host + done, length, 1, to);
        }
    }
}
