/* NumPy's .npy files, for one-dimensional arrays of the six element types or of complex numbers. */
#ifndef CLASSAY_NPY_H
#define CLASSAY_NPY_H

#include <classay/status.h>
#include <classay/type.h>

#include <stdint.h>
#include <stdio.h>

typedef struct {
    classay_type type;
    bool is_complex; /* each element is then two of the type */
    uint64_t count;
    void *elements; /* in the host's byte order, for g_free */
} npy_array;

classay_status npy_read(const char *path, npy_array *array, classay_error *error);
void npy_write(FILE *file, const npy_array *array); /* which is not complex */

/* "int32" and so on, as NumPy users know them. */
const char *npy_type_name(const npy_array *array);

#endif
