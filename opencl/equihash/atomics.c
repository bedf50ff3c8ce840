/* GPUs before NVIDIA's Maxwell emulate local atomics with locks, and nothing in OpenCL says so. */
#include "batch.h"

#include "atomics.cl.h"

enum { BOARD_BYTES = 2048, GROUPS_PER_UNIT = 4, MOST_TURNS = 1 << 12 };
#define TIMING_SECONDS 1e-4 /* at least, and then twice as long */

/* Where both kinds are the same instruction, as on a CPU, noise must not decide. */
#define CLEAR_LEAD 1.5

static const char *const sources[] = {atomics_cl, NULL};

static double time_turns(classay_call *call, classay_program *program, uint64_t groups,
                         cl_uint turns)
{
    cl_mem boards = classay_call_scratch(call, BOARDS, groups * BOARD_BYTES);
    const double start = classay_call_finish(call);
    classay_call_launch(call, program, "use_board", groups, 1,
                        ARGS(ARG(cl_mem, boards), ARG(cl_uint, turns)));
    return classay_call_finish(call) - start;
}

double classay_equihash_atomic_rate(classay_call *call, bool is_local)
{
    const unsigned group_size = call->handle->tuning.groups.equihash;
    const uint64_t groups = (uint64_t)GROUPS_PER_UNIT * call->handle->device.compute_units;
    classay_program *program =
        classay_call_program(call, sources, group_size, "-DLOCAL_ATOMICS=%d", is_local);
    cl_uint turns = 4;
    time_turns(call, program, groups, turns); /* some drivers compile only now */
    while (turns < MOST_TURNS && time_turns(call, program, groups, turns) < TIMING_SECONDS)
        turns *= 4;

    /* Other work on the device can only add time. */
    const double first = time_turns(call, program, groups, 2 * turns);
    const double second = time_turns(call, program, groups, 2 * turns);
    return (double)(groups * group_size * 2 * turns) / (first < second ? first : second);
}

bool classay_equihash_uses_local_atomics(classay_call *call)
{
    classay_tuning *tuning = &call->handle->tuning;
    if (tuning->equihash_local_atomics != CHOSEN_BY_TIMING)
        return tuning->equihash_local_atomics;
    const double local = classay_equihash_atomic_rate(call, true);
    const bool is_local = !(classay_equihash_atomic_rate(call, false) > CLEAR_LEAD * local);
    if (classay_call_ok(call))
        tuning->equihash_local_atomics = is_local;
    return is_local;
}
