/* Stands between the static libraries and both OpenCL and malloc, by the linker's --wrap. */
#ifndef CLASSAY_TEST_SABOTEUR_H
#define CLASSAY_TEST_SABOTEUR_H

#include <stdbool.h>

typedef struct {
    long first_failure;    /* counts calls from 1; 0 is never */
    bool keeps_failing;    /* as after a device is lost */
    bool spares_arguments; /* clSetKernelArg is neither counted nor failed */
} sabotage;

void sabotage_begin(sabotage plan);

/* Returns the name of the first function that was made to fail, or NULL. */
const char *sabotage_end(void);

/* Blocks of memory and references to OpenCL objects that have not been given back. */
long things_held(void);

#endif
