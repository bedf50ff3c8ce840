/* Several steps in a launch. heat_blocks.cl says how. */
#include "plan.h"
#include "run.h"

#include "heat_blocks.cl.h"
#include "heat_cpu.cl.h"
#include "heat_division.cl.h"
#include "heat_faint.cl.h"
#include "heat_rule.cl.h"
#include "heat_strips.cl.h"
#include "heat_tiles.cl.h"

static const char *const cpu_sources[] = {heat_rule_cl, heat_blocks_cl, heat_faint_cl, heat_cpu_cl,
                                          NULL};
static const char *const tile_sources[] = {heat_rule_cl, heat_blocks_cl, heat_division_cl,
                                           heat_tiles_cl, NULL};
static const char *const strip_sources[] = {heat_rule_cl, heat_blocks_cl, heat_division_cl,
                                            heat_strips_cl, NULL};

static unsigned cells_per_surveyor(const classay_heat_run *run)
{
    return run->call->handle->tuning.cpu_shape ? 4096 : 8;
}

static classay_program *build(const classay_heat_run *run, const classay_heat_plan *plan)
{
    const bool cpu_shape = run->call->handle->tuning.cpu_shape;
    return classay_call_program(
        run->call,
        cpu_shape              ? cpu_sources
        : plan->kind == STRIPS ? strip_sources
                               : tile_sources,
        plan->group,
        "-DLANES=%d -DBLOCK_WIDTH=%u -D%s=%u -DCELLS_PER_ITEM=%u -DHAS_FMA=%d "
        "-DAVOIDS_SUBNORMALS=%u %s",
        cpu_shape ? 16 : 4, plan->width, plan->kind == STRIPS ? "DEPTH" : "TILE_HEIGHT",
        plan->kind == STRIPS ? plan->depth : plan->height, cells_per_surveyor(run),
        run->call->handle->device.has_fma, run->call->handle->tuning.heat_avoids_subnormals,
        run->division_option);
}

static void survey(const classay_heat_run *run, const classay_heat_plan *plan, cl_mem roles,
                   cl_mem is_wild)
{
    classay_call_zero(run->call, is_wild, sizeof(cl_uint));
    classay_call_launch(run->call, build(run, plan), "survey",
                        divide_up(run->cells, (uint64_t)plan->group * cells_per_surveyor(run)), 1,
                        ARGS(BUFFER_ARGS(run->kinds), BUFFER_ARGS(run->latest),
                             ARG(cl_uint, run->problem->width), ARG(cl_uint, run->cells),
                             WEIGHTS_ARG(run), ARG(cl_mem, roles), ARG(cl_mem, is_wild)));
}

/* A pass over a large world is cut into launches too short to trip a display's watchdog. */
static void take_pass(classay_heat_run *run, const classay_heat_plan *plan,
                      classay_program *program, unsigned steps, cl_mem roles, cl_mem is_wild)
{
    const classay_handle *handle = run->call->handle;
    classay_heat_cut cut;
    const uint64_t blocks = classay_heat_cut_world(plan, run->problem, steps, &cut);
    const uint64_t most =
        handle->device.compute_units * divide_up((uint64_t)handle->tuning.heat_burst << 10,
                                                 (uint64_t)plan->width * plan->height * steps);
    for (uint64_t first = 0; first < blocks; first += most)
        classay_call_launch(
            run->call, program, "step_blocks", smaller(most, blocks - first), 1,
            ARGS(ARG(cl_mem, roles), ARG(cl_mem, is_wild), BUFFER_ARGS(run->latest),
                 BUFFER_ARGS(classay_heat_target(run)), ARG(cl_uint, run->problem->width),
                 ARG(cl_uint, run->problem->height), WEIGHTS_ARG(run), ARG(cl_uint, steps),
                 {sizeof cut, &cut}, ARG(cl_uint, (cl_uint)first)));
    classay_heat_end_pass(run, steps);
}

static void take_passes(classay_heat_run *run, const classay_heat_plan *plan, uint32_t steps,
                        cl_mem roles, cl_mem is_wild)
{
    classay_program *program = build(run, plan);
    for (uint32_t now; steps > 0 && classay_call_ok(run->call); steps -= now) {
        now = (uint32_t)smaller(steps, plan->depth);
        take_pass(run, plan, program, now, roles, is_wild);
    }
}

void classay_heat_step_in_blocks(classay_heat_run *run)
{
    /* The steps that are left over from whole passes of strips go to tiles. */
    const classay_heat_plan plan = classay_heat_best_plan(run->call, run->problem);
    classay_heat_problem rest = *run->problem;
    rest.steps = plan.kind == STRIPS ? rest.steps % plan.depth : 0;
    const classay_heat_plan rest_plan =
        rest.steps > 0 ? classay_heat_best_plan(run->call, &rest) : plan;
    const uint32_t steps = run->problem->steps - rest.steps;
    if (!classay_call_ok(run->call))
        return;

    cl_mem roles = classay_call_scratch(run->call, FOR_EACH_CELL, round_up(run->cells, 4));
    cl_mem is_wild = classay_call_scratch(run->call, IS_WILD, sizeof(cl_uint));
    survey(run, &plan, roles, is_wild);
    classay_heat_begin_passes(run, divide_up(steps, plan.depth) +
                                       divide_up(rest.steps, rest_plan.depth));
    take_passes(run, &plan, steps, roles, is_wild);
    take_passes(run, &rest_plan, rest.steps, roles, is_wild);
}
