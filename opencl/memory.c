#include "call.h"

#include <inttypes.h>

static void check_room(classay_call *call, const classay_operand *operand)
{
    size_t bytes = 0;
    if (!operand->buffer.memory)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "%s has no buffer", operand->name);
    else
        classay_call_check(
            call,
            clGetMemObjectInfo(operand->buffer.memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL),
            operand->name);
    const size_t room = bytes / operand->element_size;
    if (operand->buffer.offset > room || operand->count > room - operand->buffer.offset)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT,
                  "%s needs %" PRIu64 " elements from offset %zu, but its buffer holds %zu",
                  operand->name, operand->count, operand->buffer.offset, room);
}

static bool starts_before_end(const classay_operand *a, const classay_operand *b)
{
    return a->buffer.offset * a->element_size < (b->buffer.offset + b->count) * b->element_size;
}

void classay_call_check_operands(classay_call *call, const classay_operand *operands, size_t count)
{
    for (const classay_operand *a = operands; a < operands + count; a++) {
        if (a->count == 0)
            continue;
        check_room(call, a);
        for (const classay_operand *b = operands; b < a; b++)
            if ((a->is_output || b->is_output) && b->count > 0 &&
                a->buffer.memory == b->buffer.memory && starts_before_end(a, b) &&
                starts_before_end(b, a))
                CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "%s overlaps %s", a->name, b->name);
    }
}

static cl_mem allocate(classay_call *call, uint64_t count, size_t element_size)
{
    const uint64_t limit = call->handle->device.max_buffer_bytes;
    if (count > limit / element_size)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED,
                  "a buffer of %.0f MiB is needed, and the device allows %" PRIu64 " MiB",
                  (double)count * (double)element_size / (1 << 20), limit >> 20);
    if (!classay_call_ok(call))
        return NULL;
    cl_int code;
    cl_mem memory = clCreateBuffer(call->handle->context, CL_MEM_READ_WRITE,
                                   larger(count, 1) * element_size, NULL, &code);
    classay_call_check(call, code, "allocating a buffer");
    return memory;
}

cl_mem classay_call_scratch(classay_call *call, size_t slot, uint64_t bytes)
{
    cl_mem *memory = &call->handle->scratch[slot].memory;
    if (classay_call_ok(call) && (!*memory || call->handle->scratch[slot].bytes < bytes)) {
        if (*memory)
            clReleaseMemObject(*memory); /* OpenCL keeps it until queued commands are done */
        *memory = allocate(call, bytes, 1);
        call->handle->scratch[slot].bytes = bytes;
    }
    return *memory;
}

classay_buffer classay_call_stage(classay_call *call, const void *contents, uint64_t count,
                                  size_t element_size)
{
    cl_mem memory = allocate(call, count, element_size);
    if (contents)
        classay_call_write(call, memory, count * element_size, contents);
    return (classay_buffer){memory, 0};
}

void classay_unstage(classay_buffer buffer)
{
    if (buffer.memory)
        clReleaseMemObject(buffer.memory);
}
