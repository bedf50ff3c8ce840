/* Faults in the use of OpenCL, planted around the library's own calls. */
#include "planted.h"

typedef struct {
    classay_handle *handle;
    cl_command_queue queue;
    cl_context context;
    classay_device device;
} subject;

static classay_status open_subject(cl_command_queue queue, const char *variant, void **state,
                                   classay_error *error)
{
    static subject self;
    *state = &self;
    planted_open(queue, variant, state, error);
    cl_device_id id;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &self.context, NULL);
    classay_describe_device(id, &self.device, error);
    self.queue = queue;
    if (planted("left-on-another-queue")) {
        self.queue = clCreateCommandQueue(self.context, id, 0, NULL);
        cl_event never = clCreateUserEvent(self.context, NULL);
        clEnqueueBarrierWithWaitList(self.queue, 1, &never, NULL);
    }
    return classay_create(self.queue, NULL, &self.handle, error);
}

static void close_subject(void *state)
{
    classay_destroy(((subject *)state)->handle);
}

static classay_status launch(const subject *self, const char *source, size_t size,
                             classay_error *error)
{
    cl_program program = clCreateProgramWithSource(self->context, 1, &source, NULL, NULL);
    cl_int code = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = code == CL_SUCCESS ? clCreateKernel(program, "k", NULL) : NULL;
    if (kernel) {
        code = clEnqueueNDRangeKernel(self->queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    return classay_check_opencl(code, "launching", error);
}

static classay_status dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                          classay_buffer y, classay_buffer result, const classay_events *events,
                          classay_error *error)
{
    const subject *self = state;
    if (planted("build-fails"))
        return launch(self, "kernel void k( {", 1, error);
    if (planted("group-too-large"))
        return launch(self, "kernel void k(void) {}", 2 * self->device.max_group_size, error);
    if (planted("harmless-race")) /* only Oclgrind can see this one */
        launch(self, "kernel void k(void) { local volatile int a; a = get_local_id(0); }", 2,
               error);
    classay_events altered = events ? *events : (classay_events){0};
    if (planted("wait-list-ignored"))
        altered.wait_count = 0;
    if (planted("no-event-returned"))
        altered.done = NULL;
    if (planted("offsets-swapped"))
        y.offset = x.offset;
    return classay_dot(self->handle, problem, x, y, result, &altered, error);
}

static classay_status dot_read(void *state, const classay_dot_problem *problem,
                               const classay_dot_batch *batch, classay_buffer x, classay_buffer y,
                               double *results, const classay_events *events, classay_error *error)
{
    classay_dot_batch altered = batch ? *batch : (classay_dot_batch){1, 0, 0};
    if (planted("last-of-a-batch-lost") && altered.count > 1)
        altered.count--;
    if (planted("batch-stride-ignored"))
        altered.y_stride = 0;
    return classay_dot_read(((const subject *)state)->handle, problem, &altered, x, y, results,
                            events, error);
}

static classay_status reduce(void *state, const classay_reduce_problem *problem,
                             classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                             classay_buffer out_values, classay_buffer count,
                             const classay_events *events, classay_error *error)
{
    const subject *self = state;
    if (planted("offsets-ignored"))
        keys.offset = values.offset = 0;
    if (planted("offset-rounded-down"))
        out_values.offset = out_values.offset / 8 * 8;
    classay_reduce_problem altered = *problem;
    if (planted("31-bit-length"))
        altered.n &= INT32_MAX;
    return classay_reduce(self->handle, &altered, keys, values, out_keys, out_values, count, events,
                          error);
}

static classay_status heat(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                           classay_buffer before, classay_buffer after,
                           const classay_events *events, classay_error *error)
{
    const subject *self = state;
    classay_status status =
        classay_heat(self->handle, problem, kinds, before, after, events, error);
    if (planted("input-used-as-scratch") && status == CLASSAY_OK)
        status = classay_heat(self->handle, problem, kinds, after, before, NULL, error);
    return status;
}

static bool ignore(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    return true;
}

static classay_status equihash_solve(void *state, const classay_equihash_puzzle *puzzle,
                                     uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                     classay_error *error)
{
    const subject *self = state;
    cl_int code = CL_SUCCESS;
    if (planted("buffer-too-large"))
        clCreateBuffer(self->context, 0, 2 * self->device.global_bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return classay_check_opencl(code, "allocating the tables", error);
    return classay_equihash_solve(self->handle, puzzle, nonce_count,
                                  planted("solutions-ignored") ? ignore : sink, user, error);
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "planted on the device",
    .open = open_subject,
    .close = close_subject,
    .dot = dot,
    .reduce = reduce,
    .heat = heat,
    .equihash_solve = equihash_solve,
    .dot_read = dot_read,
};
