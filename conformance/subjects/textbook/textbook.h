/* The four algorithms as courses and ordinary programs write them: trees, scans, atomics and long
 * loops. They are slow, and they are here because these shapes are what drivers break.
 *
 * A variant is a form, and then any of the library's settings: "halving-tree,dot.group=64". */
#ifndef CLASSAY_TEXTBOOK_H
#define CLASSAY_TEXTBOOK_H

#include "../../../opencl/call.h"
#include "../../../opencl/type_names.h"

#include <classay/plugin.h>

typedef struct {
    classay_handle *handle;
    char form[64];
} textbook;

typedef struct {
    const char *name, *options;
} textbook_form;

/* Each list ends in a NULL name. */
extern const textbook_form dot_forms[], reduce_forms[], heat_forms[], equihash_forms[];

/* Starts a call, and gives the build options of the chosen form. */
classay_call textbook_begin(const textbook *self, const textbook_form *forms, const char **options,
                            const classay_events *events, classay_error *error);

classay_status textbook_dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                            classay_buffer y, classay_buffer result, const classay_events *events,
                            classay_error *error);
classay_status textbook_reduce(void *state, const classay_reduce_problem *problem,
                               classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                               classay_buffer out_values, classay_buffer count,
                               const classay_events *events, classay_error *error);
classay_status textbook_heat(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                             classay_buffer before, classay_buffer after,
                             const classay_events *events, classay_error *error);
classay_status textbook_equihash(void *state, const classay_equihash_puzzle *puzzle,
                                 uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                 classay_error *error);

#endif
