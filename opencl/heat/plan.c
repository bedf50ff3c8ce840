#include "plan.h"

#include <math.h>

/* Times, in the time that a compute unit takes to step one cell of a tile. Measured on an H100. */
#define LAUNCH_TIME 36e3      /* the device idles this long between launches */
#define ENQUEUING_TIME 110e3  /* and the host issues none faster than this */
#define TILE_LOADING_TIME 7.0 /* for each cell; a strip loads while it steps */
#define STRIP_STEPPING_TIME 1.2
enum { STRIP_STARTING_ROWS = 16, STRIPS_AT_ONCE = 2 };

enum { DEEPEST = 32, USUAL_STRIP_DEPTH = 16, TALLEST_STRIP = 2048 };
static const unsigned patch_rows[] = {4, 8, 12, 14};

static unsigned given_or(unsigned setting, unsigned usual)
{
    return setting == CHOSEN_BY_SIZE ? usual : setting;
}

static uint64_t usable_local_bytes(const classay_handle *handle)
{
    return handle->device.local_bytes - 256;
}

static classay_heat_plan cpu_tile(const classay_handle *handle)
{
    const classay_tuning *tuning = &handle->tuning;
    classay_heat_plan tile = {CPU_TILES, 1, tuning->heat_width, tuning->heat_rows, 0};
    const uint64_t cells = (usable_local_bytes(handle) - 2 * (uint64_t)tile.height) /
                           13; /* three floats and a role each */
    while (tile.width > 32 && (uint64_t)tile.width * tile.width > 4 * cells)
        tile.width /= 2;
    tile.height = (unsigned)smaller(tile.height, cells / tile.width);
    return tile;
}

static classay_heat_plan gpu_tile(const classay_handle *handle, unsigned rows)
{
    const classay_tuning *tuning = &handle->tuning;
    classay_heat_plan tile = {GPU_TILES, tuning->groups.heat,
                              given_or(tuning->heat_width, rows > 4 ? 128 : 64), 0, 0};
    while (tile.group > 1 &&
           tile.group * sizeof(float) * (8 + 2 * round_up(rows, 4)) > usable_local_bytes(handle))
        tile.group /= 2;
    while (tile.width > 32 && tile.width > tile.group)
        tile.width /= 2;
    tile.height = tile.group / (tile.width / 4) * rows;
    return tile;
}

static classay_heat_plan strip(const classay_handle *handle, const classay_heat_problem *problem)
{
    const classay_tuning *tuning = &handle->tuning;
    const unsigned depth = (unsigned)round_up(given_or(tuning->heat_depth, USUAL_STRIP_DEPTH), 4);
    unsigned group = tuning->groups.heat;
    while (group > 1 && group * sizeof(float) * (8 + 5 * depth) > usable_local_bytes(handle))
        group /= 2;
    if (4 * group <= 2 * depth)
        return (classay_heat_plan){0};

    /* The strips come to just under a whole number of waves over the device. */
    const uint64_t across = divide_up(problem->width, 4 * group - 2 * depth);
    const uint64_t wave = (uint64_t)STRIPS_AT_ONCE * handle->device.compute_units;
    const uint64_t down =
        round_up(across * divide_up(problem->height, TALLEST_STRIP), wave) / across;
    const unsigned rows =
        given_or(tuning->heat_strip_rows, (unsigned)divide_up(problem->height, down));
    return (classay_heat_plan){STRIPS, group, 4 * group, rows + 2 * depth, depth};
}

uint64_t classay_heat_cut_world(const classay_heat_plan *plan, const classay_heat_problem *problem,
                                unsigned steps, classay_heat_cut *cut)
{
    const unsigned side = (unsigned)round_up(steps, 4);
    if (steps == 0 || plan->width <= 2 * side || plan->height <= 2 * steps)
        return 0;
    /* The outer rows never change, so nothing beyond them is needed, except that the side margins
     * wrap by a row. */
    const unsigned outer = plan->kind == GPU_TILES && problem->width >= side ? 1 : steps;
    *cut = (classay_heat_cut){(cl_int)side, (cl_int)outer, (cl_int)(plan->width - 2 * side),
                              (cl_int)(plan->height - 2 * steps)};
    const unsigned saved_rows = 2 * (steps - outer);
    return divide_up(problem->width, (uint64_t)cut->inner_width) *
           divide_up(larger(problem->height, saved_rows + 1) - saved_rows,
                     (uint64_t)cut->inner_height);
}

static double time_of(const classay_heat_plan *plan, const classay_heat_problem *problem,
                      unsigned compute_units)
{
    const uint64_t blocks =
        classay_heat_cut_world(plan, problem, plan->depth, &(classay_heat_cut){0});
    if (blocks == 0)
        return HUGE_VAL;
    const double block_time =
        plan->kind == STRIPS
            ? STRIP_STEPPING_TIME * plan->depth * plan->width * (plan->height + STRIP_STARTING_ROWS)
            : (TILE_LOADING_TIME + plan->depth) * plan->width * plan->height;
    return (double)divide_up(problem->steps, plan->depth) *
           fmax(LAUNCH_TIME + (double)divide_up(blocks, compute_units) * block_time,
                ENQUEUING_TIME);
}

typedef struct {
    const classay_handle *handle;
    const classay_heat_problem *problem;
    classay_heat_plan best;
    double best_time;
} search;

static void consider(search *state, classay_heat_plan plan)
{
    const double time = time_of(&plan, state->problem, state->handle->device.compute_units);
    if (time < state->best_time) {
        state->best = plan;
        state->best_time = time;
    }
}

static void consider_depths(search *state, classay_heat_plan tile)
{
    const unsigned given = state->handle->tuning.heat_depth;
    const bool is_given = given != CHOSEN_BY_SIZE;
    tile.depth = (unsigned)(is_given ? smaller(given, smaller(tile.width, tile.height) / 4)
                                     : smaller(DEEPEST, state->problem->steps));
    do
        consider(state, tile);
    while (!is_given && --tile.depth > 0);
}

static void consider_gpu_blocks(search *state)
{
    const classay_handle *handle = state->handle;
    const unsigned form = handle->tuning.heat_form;
    const classay_heat_plan strips = strip(handle, state->problem);
    /* Strips scale with fma, which is far too slow where it is emulated. */
    if (form != HEAT_TILES && strips.kind == STRIPS && state->problem->steps >= strips.depth &&
        handle->device.has_fma)
        consider(state, strips);
    if (form == HEAT_STRIPS && state->best.kind == STRIPS)
        return;
    for (size_t i = 0; i < sizeof patch_rows / sizeof *patch_rows; i++)
        consider_depths(state, gpu_tile(handle, given_or(handle->tuning.heat_rows, patch_rows[i])));
}

classay_heat_plan classay_heat_best_plan(classay_call *call, const classay_heat_problem *problem)
{
    search state = {call->handle, problem, {0}, HUGE_VAL};
    if (call->handle->tuning.cpu_shape)
        consider_depths(&state, cpu_tile(call->handle));
    else
        consider_gpu_blocks(&state);
    if (state.best.depth == 0)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "heat.group=%u leaves no room for a tile",
                  call->handle->tuning.groups.heat);
    return state.best;
}
