#ifndef CLASSAY_TYPE_NAMES_H
#define CLASSAY_TYPE_NAMES_H

#include <classay/type.h>

static inline const char *classay_opencl_type(classay_type type)
{
    static const char *const names[] = {"int", "uint", "long", "ulong", "float", "double"};
    return names[type];
}

#endif
