#include "call.h"

#include "primitives.cl.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCES = 8, MAX_KERNELS = 16, MAX_OPTIONS = 512 };

const char classay_callers_source[] = "#line 1 \"your source\"\n";

struct classay_program {
    classay_program *next;
    const char *const *sources;
    char *text; /* the caller's own source, or NULL */
    unsigned group_size;
    char options[MAX_OPTIONS];
    cl_program program;
    struct {
        char name[32];
        cl_kernel kernel;
    } kernels[MAX_KERNELS];
};

static void report_build_log(classay_call *call, cl_program program)
{
    cl_device_id device = call->handle->device.id;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    CALL_FAIL(call, CLASSAY_OPENCL_ERROR, "the kernels did not build:\n%s", log ? log : "");
    free(log);
}

static void build(classay_call *call, classay_program *entry)
{
    const classay_handle *handle = call->handle;
    const char *texts[MAX_SOURCES + 3] = {primitives_cl};
    cl_uint count = 1;
    for (size_t i = 0; i < MAX_SOURCES && entry->sources[i]; i++) {
        texts[count++] = entry->sources[i];
        if (entry->sources[i] == classay_callers_source && entry->text) {
            texts[count++] = entry->text;
            texts[count++] = "\n\n#line 1 \"after your source\"\n";
        }
    }
    cl_int code;
    entry->program = clCreateProgramWithSource(handle->context, count, texts, NULL, &code);
    classay_call_check(call, code, "creating a program");
    if (!classay_call_ok(call))
        return;

    /* Without -w some compilers print a count of harmless warnings to the caller's stderr. */
    char options[2 * MAX_OPTIONS];
    snprintf(
        options, sizeof options,
        "-cl-std=CL1.2 -w%s -DCPU_SHAPE=%d -DHAS_PTX=%d -DHAS_CLANG_BUILTINS=%d -DGROUP_SIZE=%u %s",
        handle->tuning.optimise ? "" : " -cl-opt-disable -DUNOPTIMISED", handle->tuning.cpu_shape,
        handle->tuning.has_ptx, handle->tuning.has_clang_builtins, entry->group_size,
        entry->options);
    code = clBuildProgram(entry->program, 1, &handle->device.id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        report_build_log(call, entry->program);
    classay_call_check(call, code, "building a program");
}

static bool has_text(const classay_program *entry, const char *text)
{
    return entry->text && text ? strcmp(entry->text, text) == 0 : entry->text == text;
}

classay_program *classay_call_custom_program(classay_call *call, const char *text,
                                             const char *const *sources, unsigned group_size,
                                             const char *options_format, ...)
{
    if (!classay_call_ok(call))
        return NULL;
    char options[MAX_OPTIONS];
    va_list arguments;
    va_start(arguments, options_format);
    vsnprintf(options, sizeof options, options_format, arguments);
    va_end(arguments);

    classay_program *entry = call->handle->programs;
    for (; entry; entry = entry->next)
        if (entry->sources == sources && entry->group_size == group_size &&
            strcmp(entry->options, options) == 0 && has_text(entry, text))
            return entry;

    const size_t text_bytes = text ? strlen(text) + 1 : 0;
    entry = calloc(1, sizeof *entry + text_bytes);
    if (!entry) {
        CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "no memory for a program");
        return NULL;
    }
    entry->sources = sources;
    if (text)
        entry->text = memcpy(entry + 1, text, text_bytes);
    entry->group_size = group_size;
    memcpy(entry->options, options, sizeof options);
    build(call, entry);
    if (!classay_call_ok(call)) {
        classay_programs_free(entry);
        return NULL;
    }
    entry->next = call->handle->programs;
    call->handle->programs = entry;
    return entry;
}

cl_kernel classay_call_kernel(classay_call *call, classay_program *program, const char *name)
{
    for (size_t i = 0; i < MAX_KERNELS && classay_call_ok(call); i++) {
        if (!program->kernels[i].kernel) {
            cl_int code;
            program->kernels[i].kernel = clCreateKernel(program->program, name, &code);
            classay_call_check(call, code, name);
            snprintf(program->kernels[i].name, sizeof program->kernels[i].name, "%s", name);
        }
        if (strcmp(program->kernels[i].name, name) == 0)
            return program->kernels[i].kernel;
    }
    CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "a program has too many kernels");
    return NULL;
}

unsigned classay_program_group_size(const classay_program *program)
{
    return program->group_size;
}

void classay_programs_free(classay_program *programs)
{
    for (classay_program *next; programs; programs = next) {
        next = programs->next;
        for (size_t i = 0; i < MAX_KERNELS && programs->kernels[i].kernel; i++)
            clReleaseKernel(programs->kernels[i].kernel);
        if (programs->program)
            clReleaseProgram(programs->program);
        free(programs);
    }
}
