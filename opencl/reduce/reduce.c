#include <classay/reduce.h>

#include "call.h"
#include "reduce.cl.h"
#include "reduce_custom.cl.h"
#include "reduce_pieces.cl.h"
#include "reduce_places.cl.h"
#include "reduce_stitch.cl.h"
#include "reduce_tile_cpu.cl.h"
#include "reduce_tile_gpu.cl.h"
#include "type_names.h"

enum {
    SUMMARY_BYTES = 24,  /* the most that reduce_stitch.cl's summary takes */
    MOST_GPU_ITEMS = 31, /* each has a bit in one word */
    OWN_COUNTERS = 32,   /* those before the tiles' own, which fill a cache line */
};

/* Mesa's llvmpipe silently ends a work-item's loops after 65,535 turns in all. These keep clear of
 * that wherever a CPU stands in for a GPU. */
enum { MOST_TILES_EMULATED = 8, MOST_ITEMS_EMULATED = 512, MOST_PATIENCE_EMULATED = 64 };

static const char *const gpu_sources[] = {
    reduce_pieces_cl, reduce_tile_gpu_cl,     reduce_stitch_cl, reduce_places_cl,
    reduce_cl,        classay_callers_source, reduce_custom_cl, NULL};
static const char *const cpu_sources[] = {
    reduce_pieces_cl, reduce_tile_cpu_cl,     reduce_stitch_cl, reduce_places_cl,
    reduce_cl,        classay_callers_source, reduce_custom_cl, NULL};

typedef struct {
    classay_buffer keys, values, out_keys, out_values, count;
} reduce_buffers;

static bool emulates_a_gpu(const classay_handle *handle)
{
    return !(handle->device.type & CL_DEVICE_TYPE_GPU) &&
           (!handle->tuning.cpu_shape || handle->device.vector_lanes <= 1);
}

static void check_problem(classay_call *call, const classay_reduce_problem *problem)
{
    if ((unsigned)problem->key_type >= CLASSAY_TYPE_COUNT ||
        classay_type_is_real(problem->key_type))
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "keys must have an integer type");
    if ((unsigned)problem->value_type >= CLASSAY_TYPE_COUNT)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "there is no type %d", (int)problem->value_type);
    if (problem->op == CLASSAY_CUSTOM && !(problem->custom && problem->custom->source))
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "a custom operator needs its source");
    if (problem->op != CLASSAY_CUSTOM && (unsigned)problem->op >= CLASSAY_REDUCE_OP_COUNT)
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

/* Local memory besides the items themselves: for a group, and for each work-item in the scan. */
enum { GROUP_BYTES = 1024, SCAN_BYTES = 16 };

static unsigned group_size(const classay_handle *handle, size_t item_bytes)
{
    unsigned group = handle->tuning.groups.reduce;
    while (group > 1 &&
           GROUP_BYTES + group * (SCAN_BYTES + 2 * item_bytes) > handle->device.local_bytes)
        group /= 2;
    return group;
}

/* The setting is for 4-byte keys and values. Wider ones do best with a third more bytes in a tile.
 * The ring of held lists takes a fifth of the room. */
static unsigned items_per_work_item(const classay_handle *handle, unsigned group, size_t item_bytes)
{
    const uint64_t wanted =
        handle->tuning.reduce_items * (item_bytes > 8 && !handle->tuning.cpu_shape ? 32U : 24U) / 3;
    const uint64_t local_bytes = larger(handle->device.local_bytes, 2 * (uint64_t)GROUP_BYTES);
    const uint64_t room = ((local_bytes - GROUP_BYTES) / group - SCAN_BYTES) * 4 / 5;
    const uint64_t items = larger(smaller(wanted, room) / item_bytes, 1);
    if (!handle->tuning.cpu_shape)
        return (unsigned)smaller((items - 1) | 1, MOST_GPU_ITEMS);
    return (unsigned)(emulates_a_gpu(handle) ? smaller(items, MOST_ITEMS_EMULATED) : items);
}

static void enqueue(classay_call *call, const classay_reduce_problem *problem,
                    const reduce_buffers *buffers)
{
    if (!classay_call_ok(call))
        return;
    const classay_tuning *tuning = &call->handle->tuning;
    const classay_device *device = &call->handle->device;
    const size_t key_size = classay_type_size(problem->key_type);
    const size_t value_size = classay_type_size(problem->value_type);
    const unsigned group = group_size(call->handle, key_size + value_size);
    const unsigned items = items_per_work_item(call->handle, group, key_size + value_size);
    const classay_type value_type = working_type(problem);
    const unsigned share = tuning->cpu_shape ? 256 : 4;
    const bool is_emulated = emulates_a_gpu(call->handle);
    const bool is_custom = problem->op == CLASSAY_CUSTOM;
    classay_program *program = classay_call_custom_program(
        call, is_custom ? problem->custom->source : NULL,
        tuning->cpu_shape ? cpu_sources : gpu_sources, group,
        "-DKEY=%s -DVALUE=%s -DVALUE_BYTES=%zu -DVALUE_IS_REAL=%d -DOP_%s -DITEMS=%u "
        "-DOWN_COUNTERS=%d -DSHARE=%u -DPATIENCE=%u",
        classay_opencl_type(as_unsigned(problem->key_type)), classay_opencl_type(value_type),
        value_size, classay_type_is_real(value_type),
        is_custom ? "custom" : classay_reduce_op_names[problem->op], items, OWN_COUNTERS, share,
        is_emulated ? (unsigned)smaller(tuning->reduce_patience, MOST_PATIENCE_EMULATED)
                    : tuning->reduce_patience);

    const uint64_t tiles = divide_up(problem->n, (uint64_t)group * items);
    if (tiles > INT32_MAX)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "the variant's tiles are too small for this input");
    const uint64_t at_once = (uint64_t)device->compute_units * tuning->reduce_spans;
    const uint64_t most_each = tiles <= at_once ? 1 : is_emulated ? MOST_TILES_EMULATED : tiles;
    const uint64_t groups = larger(larger(smaller(tiles, at_once), divide_up(tiles, most_each)), 1);

    /* Each level of stitching has one summary for a block of those in the level below. With
     * a fence, the last group of a launch does the top level. */
    const uint64_t block = (uint64_t)group * share;
    cl_mem counters = classay_call_counters(call, OWN_COUNTERS + tiles);
    cl_mem summaries = classay_call_scratch(call, 0, (tiles + tiles / 3 + 32) * SUMMARY_BYTES);
    classay_call_launch(call, program, "reduce_tiles", groups, 1,
                        ARGS(BUFFER_ARGS(buffers->keys), BUFFER_ARGS(buffers->values),
                             ARG(cl_ulong, problem->n), ARG(cl_uint, (cl_uint)tiles),
                             ARG(cl_uint, (cl_uint)most_each), ARG(cl_mem, counters),
                             ARG(cl_mem, summaries), BUFFER_ARGS(buffers->out_keys),
                             BUFFER_ARGS(buffers->out_values), BUFFER_ARGS(buffers->count)));
    const uint64_t needs_no_launch = tuning->has_device_fence ? block : 1;
    for (uint64_t first = 0, count = tiles; count > needs_no_launch;
         first += count, count = divide_up(count, block))
        classay_call_launch(call, program, "stitch_blocks", divide_up(count, block), 1,
                            ARGS(ARG(cl_mem, counters), ARG(cl_mem, summaries),
                                 ARG(cl_uint, (cl_uint)first), ARG(cl_uint, (cl_uint)count),
                                 BUFFER_ARGS(buffers->out_values)));
}

static void check_and_enqueue(classay_call *call, const classay_reduce_problem *problem,
                              const reduce_buffers *buffers)
{
    check_problem(call, problem);
    const size_t key_size = classay_type_size(problem->key_type);
    const size_t value_size = classay_type_size(problem->value_type);
    const classay_operand operands[] = {
        {"keys", buffers->keys, problem->n, key_size, false},
        {"values", buffers->values, problem->n, value_size, false},
        {"out_keys", buffers->out_keys, problem->n, key_size, true},
        {"out_values", buffers->out_values, problem->n, value_size, true},
        {"count", buffers->count, 1, sizeof(cl_ulong), true},
    };
    classay_call_check_operands(call, operands, sizeof operands / sizeof *operands);
    do
        enqueue(call, problem, buffers);
    while (classay_call_retries(call));
}

static void reduce_and_read(classay_call *call, const classay_reduce_problem *problem,
                            reduce_buffers buffers, uint64_t *count)
{
    *count = 0;
    buffers.count = (classay_buffer){classay_call_answer(call, sizeof *count), 0};
    check_and_enqueue(call, problem, &buffers);
    classay_call_read_answer(call, buffers.count.memory, sizeof *count, count);
    if (*count > problem->n)
        CALL_FAIL(call, CLASSAY_OPENCL_ERROR, "the device counted more runs than items");
}

classay_status classay_reduce(classay_handle *handle, const classay_reduce_problem *problem,
                              classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                              classay_buffer out_values, classay_buffer count,
                              const classay_events *events, classay_error *error)
{
    classay_call call = classay_call_begin(handle, events, error);
    check_and_enqueue(&call, problem, &(reduce_buffers){keys, values, out_keys, out_values, count});
    return classay_call_end(&call);
}

classay_status classay_reduce_read(classay_handle *handle, const classay_reduce_problem *problem,
                                   classay_buffer keys, classay_buffer values,
                                   classay_buffer out_keys, classay_buffer out_values,
                                   uint64_t *count, const classay_events *events,
                                   classay_error *error)
{
    classay_call call = classay_call_begin(handle, events, error);
    reduce_and_read(&call, problem, (reduce_buffers){keys, values, out_keys, out_values, {0}},
                    count);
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
    reduce_buffers staged = {0};
    staged.keys = classay_call_lend(&call, 0, keys, problem->n, key_size);
    staged.values = classay_call_lend(&call, 1, values, problem->n, value_size);
    staged.out_keys = classay_call_lend_output(&call, 2, out_keys, problem->n, key_size);
    staged.out_values = classay_call_lend_output(&call, 3, out_values, problem->n, value_size);
    reduce_and_read(&call, problem, staged, count);
    classay_call_read(&call, staged.out_keys.memory, *count * key_size, out_keys);
    classay_call_read(&call, staged.out_values.memory, *count * value_size, out_values);
    classay_unstage(staged.keys);
    classay_unstage(staged.values);
    classay_unstage(staged.out_keys);
    classay_unstage(staged.out_values);
    return classay_call_end(&call);
}
