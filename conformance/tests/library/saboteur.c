#include "saboteur.h"

#include <classay/device.h>

#include <string.h>

static sabotage plan;
static long calls, held;
static const char *victim;

void sabotage_begin(sabotage wanted)
{
    plan = wanted;
    calls = 0;
    victim = NULL;
}

const char *sabotage_end(void)
{
    plan = (sabotage){0};
    return victim;
}

long things_held(void)
{
    return held;
}

static bool fails(const char *function)
{
    if (victim)
        return plan.keeps_failing;
    if (plan.spares_arguments && strcmp(function, "clSetKernelArg") == 0)
        return false;
    if (++calls == plan.first_failure)
        victim = function;
    return victim != NULL;
}

/* Defines a wrapper that gives `failure` when its turn comes. After a real call, whose value is
 * `result`, `gain` more things are held. */
#define WRAP(type, function, parameters, arguments, failure, gain) \
    type __real_##function parameters;                             \
    type __wrap_##function parameters;                             \
    type __wrap_##function parameters                              \
    {                                                              \
        if (fails(#function))                                      \
            return failure;                                        \
        type result = __real_##function arguments;                 \
        held += gain;                                              \
        return result;                                             \
    }

#define CALL(function, parameters, arguments, gain)                      \
    WRAP(cl_int, function, parameters, arguments, CL_OUT_OF_HOST_MEMORY, \
         result == CL_SUCCESS && gain)

#define MAKER(type, function, parameters, arguments)                                         \
    WRAP(type, function, parameters, arguments, (*code = CL_OUT_OF_HOST_MEMORY, (type)NULL), \
         result != NULL)

#define QUERY(function, type)                                                             \
    CALL(function, (type object, cl_uint name, size_t size, void *value, size_t *needed), \
         (object, name, size, value, needed), 0)

#define DEVICE_QUERY(function, type)                                                             \
    CALL(function,                                                                               \
         (type object, cl_device_id on, cl_uint name, size_t size, void *value, size_t *needed), \
         (object, on, name, size, value, needed), 0)

#define RETAINER(function, type) CALL(function, (type object), (object), 1)

/* Nothing could be done about a failure to release, so these only count. */
#define RELEASER(function, type)           \
    cl_int __real_##function(type object); \
    cl_int __wrap_##function(type object); \
    cl_int __wrap_##function(type object)  \
    {                                      \
        held--;                            \
        return __real_##function(object);  \
    }

#define WAITING cl_uint waits, const cl_event *wait_list, cl_event *event
#define WAITS waits, wait_list, event

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), NULL, result != NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL, result != NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL, result && !old)

CALL(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), (room, ids, count), 0)
CALL(clGetDeviceIDs,
     (cl_platform_id of, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count),
     (of, type, room, ids, count), 0)
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetDeviceInfo, cl_device_id)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetMemObjectInfo, cl_mem)
DEVICE_QUERY(clGetProgramBuildInfo, cl_program)
DEVICE_QUERY(clGetKernelWorkGroupInfo, cl_kernel)

MAKER(cl_context, clCreateContext,
      (const cl_context_properties *how, cl_uint count, const cl_device_id *ids,
       void (*notify)(const char *, const void *, size_t, void *), void *user, cl_int *code),
      (how, count, ids, notify, user, code))
MAKER(cl_command_queue, clCreateCommandQueue,
      (cl_context in, cl_device_id id, cl_command_queue_properties how, cl_int *code),
      (in, id, how, code))
MAKER(cl_mem, clCreateBuffer,
      (cl_context in, cl_mem_flags how, size_t size, void *host, cl_int *code),
      (in, how, size, host, code))
MAKER(cl_program, clCreateProgramWithSource,
      (cl_context in, cl_uint count, const char **texts, const size_t *lengths, cl_int *code),
      (in, count, texts, lengths, code))
MAKER(cl_kernel, clCreateKernel, (cl_program of, const char *name, cl_int *code), (of, name, code))

WRAP(cl_int, clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
      void (*notify)(cl_program, void *), void *user),
     (program, count, ids, options, notify, user), CL_BUILD_PROGRAM_FAILURE, 0)
CALL(clSetKernelArg, (cl_kernel of, cl_uint index, size_t size, const void *value),
     (of, index, size, value), 0)
WRAP(cl_int, clEnqueueNDRangeKernel,
     (cl_command_queue on, cl_kernel kernel, cl_uint rank, const size_t *offset,
      const size_t *global, const size_t *local, WAITING),
     (on, kernel, rank, offset, global, local, WAITS),
     plan.keeps_failing ? CL_OUT_OF_RESOURCES : CL_OUT_OF_HOST_MEMORY, event != NULL)
CALL(clEnqueueMarkerWithWaitList, (cl_command_queue on, WAITING), (on, WAITS), event)
CALL(clEnqueueReadBuffer,
     (cl_command_queue on, cl_mem from, cl_bool blocks, size_t at, size_t size, void *to, WAITING),
     (on, from, blocks, at, size, to, WAITS), event)
CALL(clEnqueueWriteBuffer,
     (cl_command_queue on, cl_mem to, cl_bool blocks, size_t at, size_t size, const void *from,
      WAITING),
     (on, to, blocks, at, size, from, WAITS), event)
CALL(clEnqueueCopyBuffer,
     (cl_command_queue on, cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t size,
      WAITING),
     (on, from, to, from_at, to_at, size, WAITS), event)
CALL(clEnqueueFillBuffer,
     (cl_command_queue on, cl_mem to, const void *pattern, size_t pattern_size, size_t at,
      size_t size, WAITING),
     (on, to, pattern, pattern_size, at, size, WAITS), event)
WRAP(void *, clEnqueueMapBuffer,
     (cl_command_queue on, cl_mem of, cl_bool blocks, cl_map_flags how, size_t at, size_t size,
      WAITING, cl_int *code),
     (on, of, blocks, how, at, size, WAITS, code), (*code = CL_MAP_FAILURE, NULL), event != NULL)
CALL(clEnqueueUnmapMemObject, (cl_command_queue on, cl_mem of, void *mapped, WAITING),
     (on, of, mapped, WAITS), event)
CALL(clFlush, (cl_command_queue queue), (queue), 0)
CALL(clFinish, (cl_command_queue queue), (queue), 0)

RETAINER(clRetainContext, cl_context)
RETAINER(clRetainCommandQueue, cl_command_queue)
RETAINER(clRetainMemObject, cl_mem)
RELEASER(clReleaseContext, cl_context)
RELEASER(clReleaseCommandQueue, cl_command_queue)
RELEASER(clReleaseMemObject, cl_mem)
RELEASER(clReleaseProgram, cl_program)
RELEASER(clReleaseKernel, cl_kernel)
RELEASER(clReleaseEvent, cl_event)
/* clang-format on */

/* The one extension that the library asks for is NVIDIA's clCreateBufferNV. */
typedef cl_mem create_buffer_nv(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
static create_buffer_nv *real_create_buffer_nv;

static cl_mem wrap_create_buffer_nv(cl_context in, cl_mem_flags how, cl_bitfield where, size_t size,
                                    void *host, cl_int *code)
{
    cl_mem made =
        fails("clCreateBufferNV") ? NULL : real_create_buffer_nv(in, how, where, size, host, code);
    held += made != NULL;
    return made;
}

create_buffer_nv *__real_clGetExtensionFunctionAddressForPlatform(cl_platform_id of,
                                                                  const char *name);
create_buffer_nv *__wrap_clGetExtensionFunctionAddressForPlatform(cl_platform_id of,
                                                                  const char *name);
create_buffer_nv *__wrap_clGetExtensionFunctionAddressForPlatform(cl_platform_id of,
                                                                  const char *name)
{
    real_create_buffer_nv = __real_clGetExtensionFunctionAddressForPlatform(of, name);
    return real_create_buffer_nv ? wrap_create_buffer_nv : NULL;
}

void __real_free(void *block);
void __wrap_free(void *block);
void __wrap_free(void *block)
{
    held -= block != NULL;
    __real_free(block);
}
