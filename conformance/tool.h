/* Running the system's own programs, such as tar and cp. */
#ifndef CLASSAY_TOOL_H
#define CLASSAY_TOOL_H

#include <classay/status.h>

#include <signal.h>
#include <stdint.h>

/* A tool that fails gives its complaint as the message. Its stdout goes to the file `output`, if
 * that is not -1, and writing more than `most_bytes` there gives CLASSAY_BAD_FILE. */
classay_status run_tool(const char *const *words, int output, uint64_t most_bytes,
                        classay_error *error);

typedef struct {
    int input, output; /* files, or -1 */
    uint64_t most_bytes;
    const char *const *environment; /* NULL for this process's own */
    double seconds;
    const volatile sig_atomic_t *interrupted;
} tool_setup;

/* `outcome` gets the wait status of a tool that ended by itself. */
classay_status run_tool_with(const char *const *words, const tool_setup *setup, int *outcome,
                             classay_error *error);

#define RUN_TOOL(error, ...) run_tool((const char *[]){__VA_ARGS__, NULL}, -1, UINT64_MAX, error)

#endif
