/* Times OpenCL's calls by kind. The stretches between them are reading if stdin has moved on, and
 * writing if stdout has, so a program needs no changes. */
#include "timeline.h"

#include "../real_opencl.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static timeline spent;
static double latest;
static off_t read_so_far, written_so_far;
static _Thread_local int depth; /* a loader may call these functions itself */

static void charge(int phase)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    spent.seconds[phase] += now - latest;
    latest = now;
}

static void end_stretch(void)
{
    const off_t read = lseek(STDIN_FILENO, 0, SEEK_CUR);
    const off_t written = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    charge(read != read_so_far ? READING : written != written_so_far ? WRITING : OTHER);
    read_so_far = read;
    written_so_far = written;
}

__attribute__((constructor)) static void start(void)
{
    end_stretch();
    spent = (timeline){0};
}

static void report(void)
{
    fflush(stdout);
    end_stretch();
    const char *path = getenv(TIMELINE_VARIABLE);
    FILE *file = path ? fopen(path, "ab") : NULL;
    if (file) {
        fwrite(&spent, sizeof spent, 1, file);
        fclose(file);
    }
}

static void enter(void)
{
    if (depth++ == 0)
        end_stretch();
}

static void leave(int phase)
{
    if (--depth > 0)
        return;
    charge(phase);
    /* Handlers run last first, so this one comes before those in which a driver shuts down. */
    static bool will_report;
    if (phase == BUILDING && !will_report)
        will_report = atexit(report) == 0;
}

#define TIMED(phase, function, ...)                                         \
    enter();                                                                \
    __typeof__(function(__VA_ARGS__)) result = REAL(function)(__VA_ARGS__); \
    leave(phase);                                                           \
    return result

typedef void CL_CALLBACK context_callback(const char *, const void *, size_t, void *);

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    TIMED(CONTEXT, clGetPlatformIDs, room, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    TIMED(CONTEXT, clGetDeviceIDs, platform, type, room, devices, count);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, context_callback *notify, void *user,
                           cl_int *code)
{
    TIMED(CONTEXT, clCreateContext, properties, count, devices, notify, user, code);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_callback *notify, void *user, cl_int *code)
{
    TIMED(CONTEXT, clCreateContextFromType, properties, type, notify, user, code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    TIMED(CONTEXT, clCreateCommandQueue, context, device, properties, code);
}

cl_int clReleaseContext(cl_context context)
{
    TIMED(CONTEXT, clReleaseContext, context);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *user)
{
    TIMED(BUILDING, clBuildProgram, program, count, devices, options, notify, user);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    TIMED(BUILDING, clCreateKernel, program, name, code);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *contents,
                      cl_int *code)
{
    TIMED(TRANSFER, clCreateBuffer, context, flags, bytes, contents, code);
}

/* A blocking transfer would wait for the kernels before it, whose time is not its own. */
static void wait_first(cl_command_queue queue, cl_bool blocks)
{
    if (blocks)
        REAL(clFinish)(queue);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                            size_t bytes, const void *from, cl_uint waits,
                            const cl_event *wait_list, cl_event *event)
{
    wait_first(queue, blocks);
    TIMED(TRANSFER, clEnqueueWriteBuffer, queue, memory, blocks, offset, bytes, from, waits,
          wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                           size_t bytes, void *to, cl_uint waits, const cl_event *wait_list,
                           cl_event *event)
{
    wait_first(queue, blocks);
    TIMED(TRANSFER, clEnqueueReadBuffer, queue, memory, blocks, offset, bytes, to, waits, wait_list,
          event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                         cl_event *event, cl_int *code)
{
    wait_first(queue, blocks);
    TIMED(TRANSFER, clEnqueueMapBuffer, queue, memory, blocks, flags, offset, bytes, waits,
          wait_list, event, code);
}
