#ifndef CLASSAY_STATUS_H
#define CLASSAY_STATUS_H

#include <classay/api.h>

CLASSAY_BEGIN_API

typedef enum {
    CLASSAY_OK,
    CLASSAY_BAD_ARGUMENT,
    CLASSAY_BAD_FILE,
    CLASSAY_IO_ERROR,
    CLASSAY_OUT_OF_MEMORY,
    CLASSAY_UNSUPPORTED, /* a valid request that the device lacks a feature or the room for */
    CLASSAY_NO_DEVICE,
    CLASSAY_OPENCL_ERROR,
} classay_status;

/* Filled in by a call that fails. Every function accepts NULL for it. */
typedef struct {
    classay_status status;
    char message[2048];
} classay_error;

#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
void classay_set_error(classay_error *error, classay_status status, const char *format, ...);

/* Sets the error and evaluates to its status. */
#define CLASSAY_FAIL(error, status, ...) \
    (classay_set_error(error, status, __VA_ARGS__), (classay_status)(status))

CLASSAY_END_API

#endif
