#include "allowance.h"

#include "algorithm.h"
#include "parallel.h"

/* A time limit only has to tell a hang, so these rates are far below any working device's. */
#define LEAST_SECONDS 4.0
#define OPERATIONS_PER_UNIT_SECOND 1e6
#define BYTES_PER_SECOND 2e7
#define HEADROOM 5.0
#define MOST_SLOWNESS 16.0
enum { MOST_UNITS_COUNTED = 16 };

const char *lack_of_memory(const trial *plan, const classay_device *device, bool on_device)
{
    const double bytes = job_bytes(&plan->work);
    const double with_scratch = 1.25 * bytes;
    for (size_t i = 0; i < MAX_ARRAYS && on_device; i++)
        if (plan->work.arrays[i].bytes > device->max_buffer_bytes ||
            with_scratch > (double)device->global_bytes)
            return "the device has too little memory";

    const double in_worker = !on_device                   ? bytes + with_scratch
                             : device->shares_host_memory ? with_scratch
                                                          : 0;
    return bytes + plan->oracle_bytes + in_worker > 0.8 * host_memory_bytes()
               ? "the host has too little memory"
               : NULL;
}

double time_limit(const trial *plan, const classay_device *device, bool is_first_of_its_flavour)
{
    /* A later case may still be the first to launch some kernel, which PoCL compiles only then. */
    const double building =
        algorithms[plan->work.algorithm]->build_seconds * (is_first_of_its_flavour ? 1 : 0.25);
    const double units = device && device->type & CL_DEVICE_TYPE_GPU
                             ? CLAMP(device->compute_units, 1, MOST_UNITS_COUNTED)
                             : 2;
    return LEAST_SECONDS + building + job_bytes(&plan->work) / BYTES_PER_SECOND +
           plan->operations / (OPERATIONS_PER_UNIT_SECOND * units);
}

double slowness_after(double slowness, double seconds, double limit)
{
    return CLAMP(HEADROOM * seconds / limit, slowness, MOST_SLOWNESS);
}
