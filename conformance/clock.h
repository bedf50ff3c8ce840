#ifndef CLASSAY_CLOCK_H
#define CLASSAY_CLOCK_H

#include <glib.h>

/* From an arbitrary start, and never backwards. */
static inline double seconds_now(void)
{
    return (double)g_get_monotonic_time() * 1e-6;
}

#endif
