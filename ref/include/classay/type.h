/* The element types of arrays. */
#ifndef CLASSAY_TYPE_H
#define CLASSAY_TYPE_H

#include <classay/api.h>

#include <stdbool.h>
#include <stddef.h>

CLASSAY_BEGIN_API

typedef enum {
    CLASSAY_I32,
    CLASSAY_U32,
    CLASSAY_I64,
    CLASSAY_U64,
    CLASSAY_F32,
    CLASSAY_F64,
    CLASSAY_TYPE_COUNT,
} classay_type;

/* "i32", "u32" and so on, then NULL. */
extern const char *const classay_type_names[];

static inline size_t classay_type_size(classay_type type)
{
    return type == CLASSAY_I32 || type == CLASSAY_U32 || type == CLASSAY_F32 ? 4 : 8;
}

static inline bool classay_type_is_real(classay_type type)
{
    return type == CLASSAY_F32 || type == CLASSAY_F64;
}

static inline double classay_load_real(classay_type type, const void *array, size_t index)
{
    return type == CLASSAY_F32 ? (double)((const float *)array)[index]
                               : ((const double *)array)[index];
}

static inline void classay_store_real(classay_type type, void *array, size_t index, double value)
{
    if (type == CLASSAY_F32)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

CLASSAY_END_API

#endif
