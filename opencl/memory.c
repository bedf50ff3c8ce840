#include "call.h"

#include <inttypes.h>
#include <stdlib.h>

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

static cl_mem allocate(classay_call *call, uint64_t count, size_t element_size, void *contents)
{
    const uint64_t limit = call->handle->device.max_buffer_bytes;
    if (count > limit / element_size)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED,
                  "a buffer of %.0f MiB is needed, and the device allows %" PRIu64 " MiB",
                  (double)count * (double)element_size / (1 << 20), limit >> 20);
    if (!classay_call_ok(call))
        return NULL;
    cl_int code;
    cl_mem memory = clCreateBuffer(call->handle->context,
                                   CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0),
                                   larger(count, 1) * element_size, contents, &code);
    classay_call_check(call, code, "allocating a buffer");
    return memory;
}

void classay_drop_scratch(classay_handle *handle, size_t slot)
{
    if (handle->scratch[slot].memory) /* OpenCL keeps it until queued commands are done */
        clReleaseMemObject(handle->scratch[slot].memory);
    handle->scratch[slot].memory = NULL;
    handle->scratch[slot].bytes = 0;
}

static cl_mem keep_scratch(classay_call *call, size_t slot, uint64_t bytes, bool starts_as_zeros)
{
    cl_mem *memory = &call->handle->scratch[slot].memory;
    if (classay_call_ok(call) && (!*memory || call->handle->scratch[slot].bytes < bytes)) {
        classay_drop_scratch(call->handle, slot);
        void *zeros = starts_as_zeros ? calloc(bytes, 1) : NULL;
        if (starts_as_zeros && !zeros)
            CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "no memory for the counters");
        *memory = allocate(call, bytes, 1, zeros);
        call->handle->scratch[slot].bytes = bytes;
        free(zeros);
    }
    return *memory;
}

cl_mem classay_call_scratch(classay_call *call, size_t slot, uint64_t bytes)
{
    return keep_scratch(call, slot, bytes, false);
}

cl_mem classay_call_counters(classay_call *call, uint64_t count)
{
    return keep_scratch(call, COUNTERS_SLOT, count * sizeof(cl_uint), true);
}

/* cl_nv_create_buffer can put a buffer in the host's memory. A kernel then writes its answer across
 * the bus, and mapping it needs no copy. */
typedef cl_mem CL_API_CALL create_buffer_nv(cl_context, cl_mem_flags, cl_bitfield, size_t, void *,
                                            cl_int *);
enum { LOCATION_HOST_NV = 1, HOST_ANSWER_BYTES = 1 << 14 };

cl_mem classay_call_answer(classay_call *call, uint64_t bytes)
{
    classay_handle *handle = call->handle;
    if (handle->tuning.has_ptx && !handle->host_answer && classay_call_ok(call)) {
        const union {
            void *address;
            create_buffer_nv *function;
        } create = {
            clGetExtensionFunctionAddressForPlatform(handle->device.platform, "clCreateBufferNV")};
        if (create.function)
            handle->host_answer = create.function(handle->context, CL_MEM_READ_WRITE,
                                                  LOCATION_HOST_NV, HOST_ANSWER_BYTES, NULL, NULL);
    }
    return handle->host_answer && bytes <= HOST_ANSWER_BYTES
               ? handle->host_answer
               : classay_call_scratch(call, ANSWER_SLOT, bytes);
}

void classay_call_read_answer(classay_call *call, cl_mem answer, size_t bytes, void *to)
{
    if (answer == call->handle->host_answer)
        classay_call_read_mapped(call, answer, bytes, to);
    else
        classay_call_read(call, answer, bytes, to);
}

enum { MOST_BYTES_KEPT_LENT = 16 << 20 };

/* A buffer that is the host's array itself, or NULL if that cannot be. */
static cl_mem borrow(classay_call *call, size_t which, cl_mem_flags access, const void *array,
                     uint64_t count, size_t element_size)
{
    if (!classay_call_ok(call) || !array || count == 0 ||
        count > call->handle->device.max_buffer_bytes / element_size)
        return NULL;
    const size_t bytes = count * element_size;
    const union {
        const void *given;
        void *unqualified;
        uintptr_t address;
    } host = {array};

    /* OpenCL does not allow two buffers on the same host memory. */
    for (size_t i = 0; i < LENT_ARRAYS; i++)
        if (host.address < call->lent[i].end && call->lent[i].start < host.address + bytes)
            return NULL;
    cl_int code;
    cl_mem memory = clCreateBuffer(call->handle->context, access | CL_MEM_USE_HOST_PTR, bytes,
                                   host.unqualified, &code);
    classay_call_check(call, code, "making a buffer of the host's memory");
    call->lent[which].start = host.address;
    call->lent[which].end = host.address + bytes;
    call->has_lent = true;
    return memory;
}

static classay_buffer stage(classay_call *call, size_t which, const void *contents, uint64_t count,
                            size_t element_size)
{
    cl_mem memory = NULL;
    if (count > MOST_BYTES_KEPT_LENT / element_size) {
        memory = allocate(call, count, element_size, NULL);
    } else {
        cl_mem kept = classay_call_scratch(call, FIRST_LENT_SLOT + which, count * element_size);
        if (classay_call_ok(call))
            classay_call_check(call, clRetainMemObject(kept), "keeping a buffer");
        memory = classay_call_ok(call) ? kept : NULL;
    }
    if (contents)
        classay_call_start_write(call, memory, count * element_size, contents);
    return (classay_buffer){memory, 0};
}

classay_buffer classay_call_lend(classay_call *call, size_t which, const void *contents,
                                 uint64_t count, size_t element_size)
{
    cl_mem same = call->handle->device.type & CL_DEVICE_TYPE_CPU
                      ? borrow(call, which, CL_MEM_READ_ONLY, contents, count, element_size)
                      : NULL;
    return same ? (classay_buffer){same, 0} : stage(call, which, contents, count, element_size);
}

classay_buffer classay_call_lend_output(classay_call *call, size_t which, void *place,
                                        uint64_t count, size_t element_size)
{
    cl_mem same = call->handle->tuning.writes_host_arrays
                      ? borrow(call, which, CL_MEM_READ_WRITE, place, count, element_size)
                      : NULL;
    return same ? (classay_buffer){same, 0} : stage(call, which, NULL, count, element_size);
}

void classay_unstage(classay_buffer buffer)
{
    if (buffer.memory)
        clReleaseMemObject(buffer.memory);
}
