/* A page that a sandbox's owner shares with meter.so, which is preloaded into the commands. */
#ifndef CLASSAY_METER_H
#define CLASSAY_METER_H

#include <stdatomic.h>
#include <stdbool.h>

enum { METER_DESCRIPTOR = 4 };

typedef struct {
    atomic_uint launches;  /* of kernels, that the driver accepted */
    bool drops_launches;   /* an answer that is still right then did not come from a kernel */
    bool stops_optimising; /* adds -cl-opt-disable to each build */
} launch_meter;

#endif
