#include <classay/heat.h>

#include "call.h"
#include "heat_cpu.cl.h"
#include "heat_gpu.cl.h"
#include "heat_rule.cl.h"

#include <math.h>

enum { ROLES, SPARE_TEMPERATURES };

/* The host form waits this often, so that a long run never piles up millions of commands. */
enum { LAUNCHES_PER_WAIT = 4096 };

static const char *const gpu_sources[] = {heat_rule_cl, heat_gpu_cl, NULL};
static const char *const cpu_sources[] = {heat_rule_cl, heat_cpu_cl, NULL};

typedef struct {
    unsigned group, width, height, depth;
} tile_shape;

/* Shrinks the tuned tile until it fits the device's local memory. */
static tile_shape choose_tile(classay_call *call)
{
    const classay_tuning *tuning = &call->handle->tuning;
    const uint64_t local_bytes = call->handle->device.local_bytes - 256;
    tile_shape tile = {tuning->heat_group, tuning->heat_width, tuning->heat_rows,
                       tuning->heat_depth};
    if (tuning->cpu_shape) {
        const uint64_t cells = local_bytes / 13; /* three floats and a role each */
        while (tile.width > 32 && (uint64_t)tile.width * tile.width > 4 * cells)
            tile.width /= 2;
        tile.height = (unsigned)smaller(tile.height, cells / tile.width);
    } else {
        const uint64_t item_bytes = sizeof(float) * (8 + 3 * tuning->heat_rows); /* edges, roles */
        while (tile.group > 1 && tile.group * item_bytes > local_bytes)
            tile.group /= 2;
        while (tile.width > 32 && tile.width > tile.group)
            tile.width /= 2;
        tile.height = tile.group / (tile.width / 4) * tuning->heat_rows;
    }
    while (tile.depth > 4 && 4 * tile.depth > smaller(tile.width, tile.height))
        tile.depth -= 4;
    if (tile.height <= 2 * tile.depth)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "a heat tile of %u rows is too small for %u steps",
                  tile.height, tile.depth);
    return tile;
}

/* The least non-zero temperature from which `depth` steps keep every weighted sum above 2^-100,
 * where a corrected reciprocal still divides exactly. Infinite if there is none. */
static float least_tame(const classay_device *device, float own, float neighbour, unsigned depth)
{
    if (!device->has_fma || !(own > 0 && neighbour > 0))
        return INFINITY;
    const double worst_shrink =
        fmin((double)own, (double)neighbour) / fmax(1, (double)own + 4 * (double)neighbour);
    const double least = 0x1p-99 / pow(worst_shrink, depth);
    return least <= 1 ? (float)least : INFINITY;
}

static void enqueue(classay_call *call, const classay_heat_problem *problem, classay_buffer kinds,
                    classay_buffer before, classay_buffer after, bool may_wait)
{
    const size_t cells = (size_t)problem->width * problem->height;
    if (cells == 0 || problem->steps == 0) {
        classay_call_copy(call, before, after, cells, sizeof(float));
        return;
    }
    const classay_device *device = &call->handle->device;
    const bool cpu_shape = call->handle->tuning.cpu_shape;
    const tile_shape tile = choose_tile(call);
    const unsigned cells_per_item = cpu_shape ? 4096 : 8;
    classay_program *program = classay_call_program(
        call, cpu_shape ? cpu_sources : gpu_sources, tile.group,
        "-DTILE_WIDTH=%u -DTILE_HEIGHT=%u -DDEPTH=%u -DCELLS_PER_ITEM=%u%s", tile.width,
        tile.height, tile.depth, cells_per_item,
        device->divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (!classay_call_ok(call))
        return;

    cl_mem roles = classay_call_scratch(call, ROLES, cells);
    classay_call_launch(call, program, "find_roles",
                        divide_up(cells, (uint64_t)tile.group * cells_per_item), 1,
                        ARGS(BUFFER_ARGS(kinds), ARG(cl_uint, problem->width),
                             ARG(cl_uint, (cl_uint)cells), ARG(cl_mem, roles)));

    const float neighbour_weight = problem->alpha * problem->dt;
    const float own_weight = 1 - neighbour_weight / 4;
    const float tame = least_tame(device, own_weight, neighbour_weight, tile.depth);
    const uint64_t tiles = divide_up(problem->width, tile.width - 2 * tile.depth) *
                           divide_up(problem->height, tile.height - 2 * tile.depth);
    uint64_t launches = divide_up(problem->steps, tile.depth);
    const classay_buffer spare = {
        classay_call_scratch(call, SPARE_TEMPERATURES, launches > 1 ? cells * sizeof(float) : 0),
        0};

    /* The launches alternate between two buffers, in the order that ends in `after`. */
    for (uint64_t left = problem->steps; left > 0 && classay_call_ok(call); launches--) {
        const classay_buffer to = launches % 2 ? after : spare;
        const uint64_t steps = smaller(left, tile.depth);
        classay_call_launch(call, program, "step_tiles", tiles, 1,
                            ARGS(ARG(cl_mem, roles), BUFFER_ARGS(before), BUFFER_ARGS(to),
                                 ARG(cl_uint, problem->width), ARG(cl_uint, problem->height),
                                 ARG(cl_float, own_weight), ARG(cl_float, neighbour_weight),
                                 ARG(cl_float, tame), ARG(cl_int, (cl_int)steps)));
        if (may_wait && launches % LAUNCHES_PER_WAIT == 0)
            classay_call_read(call, roles, 1, &(uint8_t){0});
        before = to;
        left -= steps;
    }
}

classay_status classay_heat(classay_handle *handle, const classay_heat_problem *problem,
                            classay_buffer kinds, classay_buffer before, classay_buffer after,
                            const classay_events *events, classay_error *error)
{
    const classay_status status = classay_heat_check_size(problem->width, problem->height, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, events, error);
    const size_t cells = (size_t)problem->width * problem->height;
    const classay_operand operands[] = {
        {"kinds", kinds, cells, 1, false},
        {"before", before, cells, sizeof(float), false},
        {"after", after, cells, sizeof(float), true},
    };
    classay_call_check_operands(&call, operands, sizeof operands / sizeof *operands);
    enqueue(&call, problem, kinds, before, after, false);
    return classay_call_end(&call);
}

classay_status classay_heat_host(classay_handle *handle, const classay_heat_problem *problem,
                                 const uint8_t *kinds, float *temperatures, classay_error *error)
{
    const classay_status status = classay_heat_check(problem, kinds, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, NULL, error);
    const size_t cells = (size_t)problem->width * problem->height;
    const classay_buffer staged[] = {
        classay_call_stage(&call, kinds, cells, 1),
        classay_call_stage(&call, temperatures, cells, sizeof(float)),
        classay_call_stage(&call, NULL, cells, sizeof(float)),
    };
    enqueue(&call, problem, staged[0], staged[1], staged[2], true);
    classay_call_read(&call, staged[2].memory, cells * sizeof(float), temperatures);
    for (size_t i = 0; i < sizeof staged / sizeof *staged; i++)
        classay_unstage(staged[i]);
    return classay_call_end(&call);
}
