#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
cl_mem arrays[8]; /* the case's inputs and outputs */
static char *data;
static uint32_t *words_read;
static size_t word_count;

static inline void check(cl_int code, const char *action)
{
    if (code != CL_SUCCESS) {
        printf("FAIL: %s gave OpenCL error %d\n", action, code);
        exit(1);
    }
}

static inline char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size >= 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 ||
        fread(bytes, 1, (size_t)size, file) != (size_t)size) {
        perror(path);
        exit(2);
    }
    fclose(file);
    return bytes;
}

/* Takes the first device that has `wanted` in its name or its platform's. */
static inline void start(const char *wanted)
{
    cl_platform_id platforms[16] = {0};
    clGetPlatformIDs(16, platforms, NULL);
    for (int p = 0; p < 16 && platforms[p]; p++) {
        cl_device_id devices[64] = {0};
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, NULL);
        for (int d = 0; d < 64 && devices[d]; d++) {
            char names[2][256] = {""};
            clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, 255, names[0], NULL);
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, 255, names[1], NULL);
            const int matches = !device && (strstr(names[0], wanted) || strstr(names[1], wanted));
            printf("%s %s: %s\n", matches ? "using   " : "skipping", names[0], names[1]);
            device = matches ? devices[d] : device;
        }
    }
    if (!device) {
        printf("No device matches \"%s\". Give part of a name as the argument.\n", wanted);
        exit(2);
    }
    fflush(stdout);
    cl_int code;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &code);
    check(code, "clCreateCommandQueue");
    data = read_file("data.bin");
}

static inline cl_mem new_buffer(size_t size)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &code);
    check(code, "clCreateBuffer");
    return buffer;
}

static inline void write_buffer(cl_mem buffer, size_t offset, size_t size, const char *bytes)
{
    check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL),
          "a write");
}

static inline void fill_buffer(cl_mem buffer, size_t offset, size_t size, const char *pattern,
                               size_t pattern_size)
{
    check(clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, 0, NULL, NULL),
          "a fill");
}

static inline void copy_buffer(cl_mem from, size_t from_offset, cl_mem to, size_t to_offset,
                               size_t size)
{
    check(clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, 0, NULL, NULL),
          "a copy");
}

/* Adds to words_read, and returns where. */
static inline void *read_buffer(cl_mem buffer, size_t offset, size_t size)
{
    words_read = realloc(words_read, 4 * word_count + size + 4);
    uint32_t *place = words_read + word_count;
    check(words_read
              ? clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, place, 0, NULL, NULL)
              : CL_OUT_OF_HOST_MEMORY,
          "a read");
    word_count += size / 4;
    return place;
}

static inline cl_program build(const char *path, const char *options)
{
    const char *source = read_file(path);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    const cl_int code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    static char log[1 << 20];
    if (code != CL_SUCCESS && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG,
                                                    sizeof log - 1, log, NULL) == CL_SUCCESS)
        puts(log);
    check(code, "clBuildProgram");
    return program;
}

static inline cl_kernel new_kernel(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code, name);
    return kernel;
}

static inline void set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
}

static inline void launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                          const size_t *global, const size_t *local)
{
    check(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, NULL),
          "a launch");
}

static inline int conclude(int has_passed)
{
    check(clFinish(queue), "clFinish");
    puts(has_passed ? "PASS" : "FAIL");
    return !has_passed;
}

static inline int expect_bits(cl_mem buffer, size_t offset, size_t size, uint64_t expected)
{
    uint64_t got = 0;
    memcpy(&got, read_buffer(buffer, offset, size), size);
    printf("expected 0x%llx, got 0x%llx\n", (unsigned long long)expected, (unsigned long long)got);
    return conclude(got == expected);
}

static inline int expect_near(cl_mem buffer, size_t offset, size_t size, double expected,
                              double bound)
{
    float narrow;
    double got;
    memcpy(size == 4 ? (void *)&narrow : (void *)&got, read_buffer(buffer, offset, size), size);
    got = size == 4 ? (double)narrow : got;
    printf("expected %.17g, got %.17g, bound %.3g\n", expected, got, bound);
    return conclude(got == expected || (got - expected <= bound && expected - got <= bound) ||
                    (got != got && expected != expected));
}

/* Looks through all that was read back for an Equihash solution's indices, in any order. */
static inline int expect_solution(const uint32_t *indices, size_t length, int is_wanted)
{
    int is_found = 0;
    for (size_t first = 0; first + length <= word_count && !is_found; first++) {
        size_t present = 0;
        for (size_t i = 0; i < length && present < length; i++) {
            if (words_read[first + i] == indices[present]) {
                present++;
                i = (size_t)-1;
            }
        }
        is_found = present == length;
    }
    printf("the %s solution is %s\n", is_wanted ? "valid" : "invalid",
           is_found ? "there" : "not there");
    return conclude(is_found == is_wanted);
}
