#include "worker.h"

#include <pthread.h>
#include <time.h>

static classay_status run_in_order(worker *self, classay_error *error)
{
    const classay_status status = call_subject(self, NULL, error);
    if (status != CLASSAY_OK || self->form != DEVICE_FORM)
        return status;
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const job_array *array = &self->work.arrays[i];
        if (array->role == ANSWER)
            return classay_check_opencl(
                clEnqueueReadBuffer(
                    self->queue, self->arrays[i].memory, CL_TRUE,
                    copy_start(array, self->copy) + array->offset * array->element_size,
                    array->count * array->element_size, self->answer, 0, NULL, NULL),
                "reading the result", error);
    }
    return classay_check_opencl(clFinish(self->queue), "finishing the queue", error);
}

/* A thread opens the gate, because a subject may block on its wait list. */
static void *open_gate_late(void *gate)
{
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

/* Moves an input's contents to a new buffer, and poisons it. */
static cl_int hide_input(const worker *self, size_t i, cl_mem *saved)
{
    cl_mem input = self->arrays[i].memory;
    const size_t bytes = self->arrays[i].bytes;
    cl_int code;
    *saved = clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueCopyBuffer(self->queue, input, *saved, 0, 0, bytes, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clFinish(self->queue);
    if (code == CL_SUCCESS)
        code = clEnqueueFillBuffer(self->queue, input, &(uint32_t){POISON_WORD}, sizeof(uint32_t),
                                   0, bytes, 0, NULL, NULL);
    return code == CL_SUCCESS ? clFinish(self->queue) : code;
}

/* Has the inputs come back only after the gate opens. An out-of-order queue may still run in order,
 * so nothing is waited for once a command is behind the gate. */
static cl_int delay_inputs(const worker *self, cl_event gate, cl_mem *saved, cl_event *arrivals,
                           cl_uint *count)
{
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < MAX_ARRAYS && code == CL_SUCCESS; i++)
        if (self->work.arrays[i].role == INPUT)
            code = hide_input(self, i, &saved[i]);
    for (size_t i = 0; i < MAX_ARRAYS && code == CL_SUCCESS; i++)
        if (saved[i])
            code = clEnqueueCopyBuffer(self->queue, saved[i], self->arrays[i].memory, 0, 0,
                                       self->arrays[i].bytes, 1, &gate, &arrivals[(*count)++]);
    return code;
}

/* The inputs arrive late, through the wait list, and only the subject's event is waited for. */
static classay_status run_out_of_order(worker *self, classay_error *error)
{
    cl_int code;
    cl_event gate = clCreateUserEvent(self->context, &code);
    cl_mem saved[MAX_ARRAYS] = {0};
    cl_event arrivals[MAX_ARRAYS];
    cl_event done = NULL;
    classay_events events = {0, arrivals, &done};
    if (code == CL_SUCCESS)
        code = delay_inputs(self, gate, saved, arrivals, &events.wait_count);
    pthread_t opener;
    if (code == CL_SUCCESS && pthread_create(&opener, NULL, open_gate_late, gate) != 0)
        code = CL_OUT_OF_HOST_MEMORY;
    if (code != CL_SUCCESS) /* the runner ends a worker that fails, and its events with it */
        return classay_check_opencl(code, "delaying the inputs", error);

    classay_status status = call_subject(self, &events, error);
    if (status == CLASSAY_OK && !done)
        status = CLASSAY_FAIL(error, CLASSAY_OPENCL_ERROR, "the subject returned no event");
    if (status == CLASSAY_OK) {
        status = classay_check_opencl(clWaitForEvents(1, &done), "waiting for its event", error);
        clReleaseEvent(done);
    }
    pthread_join(opener, NULL);
    clWaitForEvents(events.wait_count, arrivals);
    for (size_t i = 0; i < events.wait_count; i++)
        clReleaseEvent(arrivals[i]);
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        if (saved[i])
            clReleaseMemObject(saved[i]);
    clReleaseEvent(gate);
    return status;
}

classay_status worker_run(worker *self, classay_error *error)
{
    return self->form != HOST_FORM && self->out_of_order ? run_out_of_order(self, error)
                                                         : run_in_order(self, error);
}
