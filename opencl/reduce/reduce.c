#include <classay/reduce.h>

#include "reduce.cl.h"
#include "reduce_pieces.cl.h"
#include "reduce_tile_cpu.cl.h"
#include "reduce_tile_gpu.cl.h"
#include "spans.h"

enum {
    SHORTEST_LISTED_RUN =
        6,              /* on average; below it, reading twice moves fewer bytes than copying */
    SUMMARY_BYTES = 48, /* the most that reduce.cl's summary takes */
    SHORTEST_CPU_SPAN = 16384,
};
enum { LIST_KEYS, LIST_VALUES, SUMMARIES };

static const char *const gpu_sources[] = {reduce_pieces_cl, reduce_tile_gpu_cl, reduce_cl, NULL};
static const char *const cpu_sources[] = {reduce_pieces_cl, reduce_tile_cpu_cl, reduce_cl, NULL};

typedef struct {
    classay_buffer keys, values, out_keys, out_values, count;
} reduce_buffers;

static void check_problem(classay_call *call, const classay_reduce_problem *problem)
{
    if ((unsigned)problem->key_type >= CLASSAY_TYPE_COUNT ||
        classay_type_is_real(problem->key_type))
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "keys must have an integer type");
    if ((unsigned)problem->value_type >= CLASSAY_TYPE_COUNT)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "there is no type %d", (int)problem->value_type);
    if ((unsigned)problem->op >= CLASSAY_REDUCE_OP_COUNT)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "there is no operator %d", (int)problem->op);
    if (problem->value_type == CLASSAY_F64 && problem->op != CLASSAY_FIRST)
        classay_call_require_fp64(call);
}

static classay_type as_unsigned(classay_type type)
{
    return classay_type_size(type) == 4 ? CLASSAY_U32 : CLASSAY_U64;
}

/* Unsigned sums wrap where signed ones would be undefined, and `first` only moves bits. */
static classay_type working_type(const classay_reduce_problem *problem)
{
    const bool wraps = problem->op == CLASSAY_SUM && !classay_type_is_real(problem->value_type);
    return wraps || problem->op == CLASSAY_FIRST ? as_unsigned(problem->value_type)
                                                 : problem->value_type;
}

/* The scan takes this much local memory for each work-item, besides its items. */
enum { SCAN_BYTES = 64 };

static unsigned group_size(const classay_handle *handle, size_t item_bytes)
{
    unsigned group = handle->tuning.reduce_group;
    while (group > 1 && group * (SCAN_BYTES + item_bytes) > handle->device.local_bytes)
        group /= 2;
    return group;
}

/* The setting is for 4-byte keys and values. Wider ones, or less local memory, get fewer. */
static uint64_t items_per_work_item(const classay_handle *handle, unsigned group, size_t item_bytes)
{
    if (handle->tuning.cpu_shape)
        return handle->tuning.reduce_items;
    const uint64_t bytes = smaller(8 * (uint64_t)handle->tuning.reduce_items,
                                   handle->device.local_bytes / group - SCAN_BYTES);
    return (larger(bytes / item_bytes, 1) - 1) | 1;
}

static void enqueue(classay_call *call, const classay_reduce_problem *problem,
                    const reduce_buffers *buffers)
{
    if (!classay_call_ok(call))
        return;
    const classay_tuning *tuning = &call->handle->tuning;
    const size_t key_size = classay_type_size(problem->key_type);
    const size_t value_size = classay_type_size(problem->value_type);
    const unsigned group = group_size(call->handle, key_size + value_size);
    const uint64_t items = items_per_work_item(call->handle, group, key_size + value_size);
    const classay_type value_type = working_type(problem);
    classay_program *program = classay_call_program(
        call, tuning->cpu_shape ? cpu_sources : gpu_sources, group,
        "-DKEY=%s -DVALUE=%s -DVALUE_BYTES=%zu -DVALUE_IS_REAL=%d -DOP_%s -DITEMS=%u "
        "-DSHORTEST_LISTED_RUN=%d",
        classay_opencl_type(as_unsigned(problem->key_type)), classay_opencl_type(value_type),
        value_size, classay_type_is_real(value_type), classay_reduce_op_names[problem->op],
        (unsigned)items, SHORTEST_LISTED_RUN);

    const uint64_t tile = group * items;
    const classay_spans spans =
        classay_split(&call->handle->device, problem->n, group, tile,
                      tuning->cpu_shape ? SHORTEST_CPU_SPAN : 2 * tile, tuning->reduce_spans);
    /* A group notices that its runs are too short only after the tile that shows it. */
    const uint64_t list_capacity = round_up(spans.length / SHORTEST_LISTED_RUN + tile + 1, 32);
    cl_mem list_keys =
        classay_call_scratch(call, LIST_KEYS, spans.count * list_capacity * key_size);
    cl_mem list_values =
        classay_call_scratch(call, LIST_VALUES, spans.count * list_capacity * value_size);
    cl_mem summaries = classay_call_scratch(call, SUMMARIES, spans.count * SUMMARY_BYTES);

#define SPAN_ARGS                                                                        \
    BUFFER_ARGS(buffers->keys), BUFFER_ARGS(buffers->values), ARG(cl_ulong, problem->n), \
        ARG(cl_uint, (cl_uint)spans.length), ARG(cl_uint, (cl_uint)list_capacity),       \
        ARG(cl_mem, list_keys), ARG(cl_mem, list_values), ARG(cl_mem, summaries)
    if (spans.count > 1) {
        classay_call_launch(call, program, "list_runs", spans.count, 1, ARGS(SPAN_ARGS));
        classay_call_launch(call, program, "scan_spans", 1, 1,
                            ARGS(ARG(cl_mem, summaries), ARG(cl_uint, (cl_uint)spans.count)));
    }
    classay_call_launch(call, program, "place_runs", spans.count, 1,
                        ARGS(SPAN_ARGS, BUFFER_ARGS(buffers->out_keys),
                             BUFFER_ARGS(buffers->out_values), BUFFER_ARGS(buffers->count)));
}

classay_status classay_reduce(classay_handle *handle, const classay_reduce_problem *problem,
                              classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                              classay_buffer out_values, classay_buffer count,
                              const classay_events *events, classay_error *error)
{
    classay_call call = classay_call_begin(handle, events, error);
    check_problem(&call, problem);
    const size_t key_size = classay_type_size(problem->key_type);
    const size_t value_size = classay_type_size(problem->value_type);
    const classay_operand operands[] = {
        {"keys", keys, problem->n, key_size, false},
        {"values", values, problem->n, value_size, false},
        {"out_keys", out_keys, problem->n, key_size, true},
        {"out_values", out_values, problem->n, value_size, true},
        {"count", count, 1, sizeof(cl_ulong), true},
    };
    classay_call_check_operands(&call, operands, sizeof operands / sizeof *operands);
    enqueue(&call, problem, &(reduce_buffers){keys, values, out_keys, out_values, count});
    return classay_call_end(&call);
}

classay_status classay_reduce_host(classay_handle *handle, const classay_reduce_problem *problem,
                                   const void *keys, const void *values, void *out_keys,
                                   void *out_values, uint64_t *count, classay_error *error)
{
    classay_call call = classay_call_begin(handle, NULL, error);
    check_problem(&call, problem);
    const size_t key_size = classay_type_size(problem->key_type);
    const size_t value_size = classay_type_size(problem->value_type);
    const reduce_buffers staged = {
        classay_call_stage(&call, keys, problem->n, key_size),
        classay_call_stage(&call, values, problem->n, value_size),
        classay_call_stage(&call, NULL, problem->n, key_size),
        classay_call_stage(&call, NULL, problem->n, value_size),
        classay_call_stage(&call, NULL, 1, sizeof *count),
    };
    enqueue(&call, problem, &staged);

    *count = 0;
    classay_call_read(&call, staged.count.memory, sizeof *count, count);
    if (*count > problem->n)
        CALL_FAIL(&call, CLASSAY_OPENCL_ERROR, "the device counted more runs than items");
    classay_call_read(&call, staged.out_keys.memory, *count * key_size, out_keys);
    classay_call_read(&call, staged.out_values.memory, *count * value_size, out_values);
    classay_unstage(staged.keys);
    classay_unstage(staged.values);
    classay_unstage(staged.out_keys);
    classay_unstage(staged.out_values);
    classay_unstage(staged.count);
    return classay_call_end(&call);
}
