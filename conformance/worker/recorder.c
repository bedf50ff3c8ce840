/* Linked into a second build of the worker, where these functions stand in front of OpenCL's own.
 * Each call is written down as a C statement for export/repro_runtime.h, and then passed on. */
#include "worker.h"

#include "file_size_limit.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Not the loader's own, as in real_opencl.h: that would pass over a preloaded Oclgrind. */
#define REAL(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))
#define EVENT_PARAMETERS cl_uint waits, const cl_event *wait_list, cl_event *event
#define EVENTS waits, wait_list, event

enum { MAX_OBJECTS = 1 << 16 };

static const char *folder;
static char calls_path[PATH_MAX];
static FILE *calls, *data;
static bool is_paused;
static const void *objects[MAX_OBJECTS];
static int object_count;

/* To the runner this exit is one more crash, so the missing list must tell it from the subject's.
 */
static _Noreturn void abandon_recording(void)
{
    remove(calls_path);
    _Exit(EXIT_FAILURE);
}

static FILE *create(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        abandon_recording();
    setvbuf(file, NULL, _IONBF, 0); /* the next call may be the one that crashes */
    return file;
}

__attribute__((format(printf, 1, 2))) static void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!is_paused && vfprintf(calls, format, arguments) < 0)
        abandon_recording();
    va_end(arguments);
}

static void note_string(const char *bytes, size_t size, bool is_text)
{
    note("\"");
    for (size_t i = 0; i < size; i++) {
        const bool is_plain =
            is_text && bytes[i] >= ' ' && bytes[i] <= '~' && !strchr("\"\\?", bytes[i]);
        note(is_plain ? "%c" : is_text ? "\\%03o" : "\\x%02x", (unsigned char)bytes[i]);
    }
    note("\"");
}

/* The latest object at an address is the one meant, since addresses are used again. */
static int number_of(const void *object)
{
    int number = object_count - 1;
    while (number >= 0 && objects[number] != object)
        number--;
    return number;
}

static int known(const void *object)
{
    if (number_of(object) < 0)
        note(UNRECORDED_CALL "\n");
    return number_of(object);
}

static void add_object(const void *object)
{
    if (object_count == MAX_OBJECTS)
        note(UNRECORDED_CALL "\n");
    else
        objects[object_count++] = object;
}

static void note_write(cl_mem buffer, size_t offset, size_t size, const void *bytes)
{
    const int number = known(buffer);
    note("    write_buffer(buffer%d, %zu, %zu, data + %ld);\n", number, offset, size, ftell(data));
    if (fwrite(bytes, 1, size, data) != size)
        abandon_recording();
}

void recorder_start(const char *path)
{
    survive_file_size_limit();
    folder = path;
    snprintf(calls_path, sizeof calls_path, "%s/" RECORDED_CALLS, folder);
    calls = create(RECORDED_CALLS);
    data = create("data.bin");
}

void recorder_pause(bool pauses)
{
    is_paused = pauses;
}

void recorder_name(cl_mem buffer, size_t array)
{
    note("    arrays[%zu] = buffer%d;\n", array, number_of(buffer));
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    note("    cl_mem buffer%d = new_buffer(%zu);\n", object_count, size);
    cl_mem buffer = REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
    add_object(buffer);
    if (host_ptr)
        note_write(buffer, 0, size, host_ptr);
    return buffer;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void *bytes, EVENT_PARAMETERS)
{
    note_write(buffer, offset, size, bytes);
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, bytes, EVENTS);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *bytes, EVENT_PARAMETERS)
{
    note("    read_buffer(buffer%d, %zu, %zu);\n", known(buffer), offset, size);
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, bytes, EVENTS);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    note("    fill_buffer(buffer%d, %zu, %zu, ", known(buffer), offset, size);
    note_string(pattern, pattern_size, false);
    note(", %zu);\n", pattern_size);
    return REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, EVENTS);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    note("    copy_buffer(buffer%d, %zu, buffer%d, %zu, %zu);\n", known(from), from_offset,
         known(to), to_offset, size);
    return REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size, EVENTS);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, EVENT_PARAMETERS, cl_int *errcode_ret)
{
    if (flags != CL_MAP_READ)
        note(UNRECORDED_CALL "\n");
    return REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, EVENTS,
                                    errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *user)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    if (!source || clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL) != CL_SUCCESS ||
        !*source)
        note(UNRECORDED_CALL "\n");
    static int programs;
    char name[32];
    snprintf(name, sizeof name, "kernels%d.cl", ++programs);
    FILE *file = create(name);
    if (fputs(source ? source : "", file) < 0 || fclose(file) != 0)
        abandon_recording();
    free(source);

    note("    cl_program program%d = build(\"%s\", ", object_count, name);
    note_string(options, options ? strlen(options) : 0, true);
    note(");\n");
    add_object(program);
    return REAL(clBuildProgram)(program, device_count, devices, options, notify, user);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret)
{
    note("    cl_kernel kernel%d = new_kernel(program%d, ", object_count, known(program));
    note_string(name, strlen(name), true);
    note(");\n");
    cl_kernel kernel = REAL(clCreateKernel)(program, name, errcode_ret);
    add_object(kernel);
    return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    uint64_t bits = 0;
    cl_mem buffer = NULL;
    if (value && size <= sizeof bits)
        memcpy(&bits, value, size);
    if (value && size == sizeof(cl_mem))
        memcpy(&buffer, value, size);
    note("    set_argument(kernel%d, %u, %zu, ", known(kernel), index, size);
    if (!value)
        note("NULL");
    else if (buffer && number_of(buffer) >= 0)
        note("&buffer%d", number_of(buffer));
    else if (size == 4 || size == 8)
        note("&(uint%zu_t){%lluu}", 8 * size, (unsigned long long)bits);
    else
        note_string(value, size, false);
    note(");\n");
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

static void note_sizes(const size_t *sizes, cl_uint dimensions)
{
    note("%s", sizes ? ", (size_t[]){" : ", NULL");
    for (cl_uint i = 0; sizes && i < dimensions; i++)
        note("%zu%s", sizes[i], i + 1 < dimensions ? ", " : "}");
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              EVENT_PARAMETERS)
{
    note("    launch(kernel%d, %u", known(kernel), dimensions);
    note_sizes(offset, dimensions);
    note_sizes(global, dimensions);
    note_sizes(local, dimensions);
    note(");\n");
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, EVENTS);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, EVENTS);
}
