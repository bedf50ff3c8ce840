#ifndef CLASSAY_EXACT_HEAT_H
#define CLASSAY_EXACT_HEAT_H

#include <classay/device.h>

/* Whether the device's arithmetic allows the oracle's bits. */
static inline bool heat_can_be_exact(const classay_device *device)
{
    return device->keeps_subnormals && device->divides_exactly;
}

#endif
