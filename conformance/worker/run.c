#include "worker.h"

#include <pthread.h>
#include <time.h>

static classay_status run_in_order(worker *self, classay_error *error)
{
    const classay_status status = call_subject(self, NULL, error);
    if (status != CLASSAY_OK || !self->on_device)
        return status;
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const job_array *array = &self->work.arrays[i];
        uint64_t answer;
        if (array->role == ANSWER)
            return classay_check_opencl(
                clEnqueueReadBuffer(self->queue, self->arrays[i].memory, CL_TRUE,
                                    array->offset * array->element_size, array->element_size,
                                    &answer, 0, NULL, NULL),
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

/* Poisons an input, and has its contents come back only after the gate opens. */
static cl_int delay_input(const worker *self, size_t i, cl_event gate, cl_event *arrived)
{
    cl_mem input = self->arrays[i].memory;
    const size_t bytes = self->arrays[i].bytes;
    cl_int code;
    cl_mem saved = clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return code;
    cl_event steps[] = {NULL, NULL, gate};
    code = clEnqueueCopyBuffer(self->queue, input, saved, 0, 0, bytes, 0, NULL, &steps[0]);
    if (code == CL_SUCCESS)
        code = clEnqueueFillBuffer(self->queue, input, &(uint32_t){POISON_WORD}, sizeof(uint32_t),
                                   0, bytes, 1, &steps[0], &steps[1]);
    if (code == CL_SUCCESS)
        code = clWaitForEvents(1, &steps[1]);
    if (code == CL_SUCCESS)
        code = clEnqueueCopyBuffer(self->queue, saved, input, 0, 0, bytes, 1, &gate, arrived);
    for (size_t step = 0; step < 2 && steps[step]; step++)
        clReleaseEvent(steps[step]);
    clReleaseMemObject(saved);
    return code;
}

/* The inputs arrive late, through the wait list, and only the subject's event is waited for. */
static classay_status run_out_of_order(worker *self, classay_error *error)
{
    cl_int code;
    cl_event gate = clCreateUserEvent(self->context, &code);
    cl_event arrivals[MAX_ARRAYS];
    cl_event done = NULL;
    classay_events events = {0, arrivals, &done};
    for (size_t i = 0; i < MAX_ARRAYS && code == CL_SUCCESS; i++)
        if (self->work.arrays[i].role == INPUT)
            code = delay_input(self, i, gate, &arrivals[events.wait_count++]);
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
    clReleaseEvent(gate);
    return status;
}

classay_status worker_run(worker *self, classay_error *error)
{
    return self->on_device && self->out_of_order ? run_out_of_order(self, error)
                                                 : run_in_order(self, error);
}
