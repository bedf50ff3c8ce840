/* Stands in front of OpenCL's own functions in a submission's process. */
#include "meter.h"

#include "../real_opencl.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static launch_meter *meter = &(launch_meter){0};

/* The first process has the page open, and tells the programs that it starts where. */
__attribute__((constructor)) static void find_meter(void)
{
    char own[64];
    snprintf(own, sizeof own, "/proc/%d/fd/%d", getpid(), METER_DESCRIPTOR);
    setenv("CLASSAY_METER", own, 0);
    const char *path = getenv("CLASSAY_METER");
    const int file = open(path ? path : own, O_RDWR | O_CLOEXEC);
    void *page = mmap(NULL, sizeof *meter, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (page != MAP_FAILED)
        meter = page;
    close(file);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    if (meter->drops_launches)
        return REAL(clEnqueueMarkerWithWaitList)(queue, waits, wait_list, event);
    const cl_int code = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global,
                                                     local, waits, wait_list, event);
    meter->launches += code == CL_SUCCESS;
    return code;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                     const cl_event *wait_list, cl_event *event)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, waits,
                                  wait_list, event);
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *user)
{
    char *plain = NULL;
    if (meter->stops_optimising &&
        asprintf(&plain, "%s -cl-opt-disable", options ? options : "") < 0)
        return CL_OUT_OF_HOST_MEMORY;
    const cl_int code =
        REAL(clBuildProgram)(program, device_count, devices, plain ? plain : options, notify, user);
    free(plain);
    return code;
}
