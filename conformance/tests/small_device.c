/* Preloaded, this makes every device a small one: it reports these limits and enforces them.
 * $SMALL_KERNEL_GROUP is a lower limit that only the kernels report. */
#include "real_opencl.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP = 64, LOCAL_BYTES = 16 << 10, BUFFER_BYTES = 128 << 20, GLOBAL_BYTES = 512 << 20 };

static size_t kernel_group(void)
{
    const char *given = getenv("SMALL_KERNEL_GROUP");
    return given ? strtoul(given, NULL, 10) : GROUP;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *needed)
{
    const cl_int code = REAL(clGetDeviceInfo)(device, name, size, value, needed);
    if (code != CL_SUCCESS || !value)
        return code;
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE || name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        *(size_t *)value = GROUP;
    else if (name == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = LOCAL_BYTES;
    else if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)value = BUFFER_BYTES;
    else if (name == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)value = GLOBAL_BYTES;
    else if (name == CL_DEVICE_DOUBLE_FP_CONFIG)
        *(cl_device_fp_config *)value = 0;
    return code;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *needed)
{
    const cl_int code = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, needed);
    if (code == CL_SUCCESS && value && name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)value = kernel_group();
    return code;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    return REAL(clCreateBuffer)(context, flags, size > BUFFER_BYTES ? 0 : size, host, code);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code)
{
    const char *all[32] = {"#undef cl_khr_fp64\n#define double no_fp64\n#define double2 no_fp64\n"
                           "#define double4 no_fp64\n#define double8 no_fp64\n"
                           "#define double16 no_fp64\n"};
    if (lengths || count >= sizeof all / sizeof *all)
        abort();
    memcpy(all + 1, texts, count * sizeof *texts);
    return REAL(clCreateProgramWithSource)(context, count + 1, all, NULL, code);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                             &local_bytes, NULL);
    size_t group = 1;
    for (cl_uint i = 0; local && i < dimensions; i++)
        group *= local[i];
    if (group > kernel_group())
        return CL_INVALID_WORK_GROUP_SIZE;
    if (local_bytes > LOCAL_BYTES)
        return CL_OUT_OF_RESOURCES;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                        wait_list, event);
}
