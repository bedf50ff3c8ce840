/* Every operation of the two libraries on a small problem, checked against the oracles. */
#ifndef CLASSAY_TEST_OPERATIONS_H
#define CLASSAY_TEST_OPERATIONS_H

#include <classay/classay.h>

/* On the default device. If that fails, the test ends. */
cl_command_queue open_queue(cl_command_queue_properties properties);

/* The buffers and host arrays that operations use. Each thread needs its own. */
typedef struct workbench workbench;

workbench *workbench_new(cl_command_queue queue);
void workbench_free(workbench *bench);

typedef struct {
    const char *name;
    const char *variant; /* for the handle; NULL if the operation takes none */
    classay_status (*run)(workbench *bench, classay_handle *handle, classay_error *error);

    /* After a success, whether the outputs are right. After a failure, whether they mislead no one.
     * Either way it spoils them for the next run. */
    bool (*is_sound)(workbench *bench, classay_status status);
} operation;

/* Ends in a NULL name. */
extern const operation operations[];

#endif
