/* The OpenCL chores of host.c: building the kernels, setting arguments and reporting errors. */
#include <classay/plugin.h>

#include <stdio.h>
#include <stdlib.h>

static cl_command_queue queue;
static cl_context context;
static cl_device_id device;

static inline const char *error_name(cl_int code)
{
#define NAME(constant) \
    case constant:     \
        return #constant;
    switch (code) {
        NAME(CL_BUILD_PROGRAM_FAILURE)
        NAME(CL_INVALID_ARG_INDEX)
        NAME(CL_INVALID_ARG_SIZE)
        NAME(CL_INVALID_ARG_VALUE)
        NAME(CL_INVALID_BUFFER_SIZE)
        NAME(CL_INVALID_GLOBAL_WORK_SIZE)
        NAME(CL_INVALID_KERNEL_ARGS)
        NAME(CL_INVALID_KERNEL_NAME)
        NAME(CL_INVALID_VALUE)
        NAME(CL_INVALID_WORK_GROUP_SIZE)
        NAME(CL_OUT_OF_RESOURCES)
    default:
        return "see CL/cl.h";
    }
}

/* classay runs this code in a process of its own, so ending that is a fair way to fail. */
static inline void check_at(cl_int code, const char *file, int line)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: OpenCL error %d (%s)\n", file, line, code, error_name(code));
    exit(EXIT_FAILURE);
}
#define CHECK(call) check_at(call, __FILE__, __LINE__)

static inline void use_queue(cl_command_queue given)
{
    queue = given;
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
}

/* Compiles the files, a list that ends in NULL, as one program. */
static inline cl_program build_program(const char *const *paths, const char *options)
{
    static char text[1 << 20];
    size_t length = 0;
    for (; *paths && length < sizeof text / 2; paths++) {
        FILE *file = fopen(*paths, "r");
        if (!file) {
            fprintf(stderr, "cannot open %s\n", *paths);
            exit(EXIT_FAILURE);
        }
        length += (size_t)sprintf(text + length, "\n#line 1 \"%.99s\"\n", *paths);
        if (fscanf(file, "\xef\xbb\xbf") != EOF) /* some editors start a file with this mark */
            length += fread(text + length, 1, sizeof text - length, file);
        fclose(file);
    }
    cl_int code;
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){text}, &length, &code);
    CHECK(code);
    code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code != CL_SUCCESS && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG,
                                                    sizeof text, text, NULL) == CL_SUCCESS)
        fprintf(stderr, "%s\n", text);
    CHECK(code);
    return program;
}

static inline cl_kernel find_kernel(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    CHECK(code);
    return kernel;
}

static inline void zero_buffer(cl_mem buffer, size_t bytes)
{
    CHECK(clEnqueueFillBuffer(queue, buffer, &(cl_uchar){0}, 1, 0, bytes, 0, NULL, NULL));
}

/* It starts as zeros, so that a kernel that writes nothing fails in the same way each time. */
static inline cl_mem new_buffer(size_t bytes)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    CHECK(code);
    zero_buffer(buffer, bytes);
    return buffer;
}

typedef struct {
    size_t size;
    const void *value;
} argument;
#define ARG(type, value) ((argument){sizeof(type), &(type){(type)(value)}})

/* SET_ARGUMENTS(kernel, ARG(cl_mem, buffer), ARG(cl_uint, n)) sets them in order. */
#define SET_ARGUMENTS(kernel, ...)                                         \
    do {                                                                   \
        const argument list[] = {__VA_ARGS__};                             \
        for (cl_uint i = 0; i < sizeof list / sizeof *list; i++)           \
            CHECK(clSetKernelArg(kernel, i, list[i].size, list[i].value)); \
    } while (0)

static inline size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* Launches at least `items` work-items, in groups of `group_size`. */
static inline void launch(cl_kernel kernel, size_t items, size_t group_size)
{
    const size_t global_size = round_up(items, group_size);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &group_size, 0, NULL, NULL));
}

static inline classay_status decline(classay_error *error, const char *reason)
{
    snprintf(error->message, sizeof error->message, "%s", reason);
    return CLASSAY_UNSUPPORTED;
}
