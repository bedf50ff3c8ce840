/* One call of the library, from its wait list to its event. The first failure sticks and later
 * steps do nothing, so an algorithm's host code reads straight down and checks once, at the end. */
#ifndef CLASSAY_CALL_H
#define CLASSAY_CALL_H

#include <classay/handle.h>

#include "tuning.h"

#include <stdint.h>

/* The slots before these are for each algorithm to use as it likes. */
enum { COUNTERS_SLOT = 28, ANSWER_SLOT, FIRST_LENT_SLOT };
enum { LENT_ARRAYS = 4, SCRATCH_SLOTS = FIRST_LENT_SLOT + LENT_ARRAYS };

typedef struct classay_program classay_program;

struct classay_handle {
    cl_command_queue queue;
    cl_context context;
    classay_device device;
    classay_tuning tuning;
    classay_program *programs;
    struct {
        cl_mem memory;
        uint64_t bytes;
    } scratch[SCRATCH_SLOTS];
    cl_mem host_answer;    /* or NULL */
    classay_handle *aside; /* with a queue of its own, once a call has needed one */
    bool out_of_order;
    cl_event last; /* on an out-of-order queue, what the next command waits for */
};

typedef struct {
    classay_handle *handle;
    const classay_events *events;
    classay_error *error;
    classay_status status;
    classay_groups usual_groups; /* which the handle gets back at the end */
    size_t group_that_fits;      /* after a kernel could not be launched in a larger one */
    bool has_delivered;          /* some results, so the work cannot be done again */
    bool has_lent;
    struct {
        uintptr_t start, end;
    } lent[LENT_ARRAYS]; /* host memory that a buffer stands for */
} classay_call;

static inline uint64_t divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

static inline uint64_t round_up(uint64_t a, uint64_t multiple)
{
    return divide_up(a, multiple) * multiple;
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* call.c: the start and the end, failures, and commands on the queue. */

classay_call classay_call_begin(classay_handle *handle, const classay_events *events,
                                classay_error *error);
classay_status classay_call_end(classay_call *call);

/* A driver may hold a kernel to smaller groups than the device has, as for want of registers. If
 * that is why the call failed, this shrinks the call's groups, and the work is to be done again. */
bool classay_call_retries(classay_call *call);

/* A call on a second queue with scratch memory of its own, for work that may run alongside. Ending
 * it waits for that work, and passes on any failure. */
classay_call classay_call_begin_aside(classay_call *call);
void classay_call_end_aside(classay_call *call, classay_call *aside);

static inline bool classay_call_ok(const classay_call *call)
{
    return call->status == CLASSAY_OK;
}

#define CALL_FAIL(call, failure, ...)                                           \
    do {                                                                        \
        if (classay_call_ok(call))                                              \
            (call)->status = CLASSAY_FAIL((call)->error, failure, __VA_ARGS__); \
    } while (0)

void classay_call_check(classay_call *call, cl_int code, const char *action);
void classay_call_require_fp64(classay_call *call);

/* A kernel argument. A NULL value asks for `size` bytes of local memory. */
typedef struct {
    size_t size;
    const void *value;
} classay_argument;

#define ARG(type, value)      \
    {                         \
        sizeof(type), &(type) \
        {                     \
            value             \
        }                     \
    }
#define BUFFER_ARGS(buffer) ARG(cl_mem, (buffer).memory), ARG(cl_ulong, (buffer).offset)
#define LOCAL_ARG(bytes) \
    {                    \
        bytes, NULL      \
    }
#define ARGS(...) ((const classay_argument[]){__VA_ARGS__, {0, NULL}})

/* Runs `groups` work-groups along dimension 0, `layers` times along dimension 1. */
void classay_call_launch(classay_call *call, classay_program *program, const char *kernel_name,
                         uint64_t groups, uint64_t layers, const classay_argument *arguments);
void classay_call_zero(classay_call *call, cl_mem memory, size_t bytes);
void classay_call_copy(classay_call *call, classay_buffer from, classay_buffer to, size_t count,
                       size_t element_size);

/* Waits for the queue, and returns the time in seconds. */
double classay_call_finish(classay_call *call);

/* Both return once the host memory is free to use. */
void classay_call_write(classay_call *call, cl_mem memory, size_t bytes, const void *from);
void classay_call_read(classay_call *call, cl_mem memory, size_t bytes, void *to);

/* For a call that will end by reading a result, and whose caller's memory lasts until then. */
void classay_call_start_write(classay_call *call, cl_mem memory, size_t bytes, const void *from);

/* The same as a read, but cheaper if the buffer lies in the host's memory. */
void classay_call_read_mapped(classay_call *call, cl_mem memory, size_t bytes, void *to);

/* memory.c: checking the caller's buffers and making our own. */

typedef struct {
    const char *name;
    classay_buffer buffer;
    uint64_t count;
    size_t element_size;
    bool is_output;
} classay_operand;

/* Refuses an operand that its buffer cannot hold, and an output that overlaps another operand. */
void classay_call_check_operands(classay_call *call, const classay_operand *operands, size_t count);

/* A buffer that the handle keeps and grows. Its contents are left over from earlier calls. */
cl_mem classay_call_scratch(classay_call *call, size_t slot, uint64_t bytes);

/* Scratch words that are all zero, and that the call's kernels must leave so. */
cl_mem classay_call_counters(classay_call *call, uint64_t count);

/* Scratch memory for a result that the host is waiting for, and the way to bring it there. */
cl_mem classay_call_answer(classay_call *call, uint64_t bytes);
void classay_call_read_answer(classay_call *call, cl_mem answer, size_t bytes, void *to);

void classay_drop_scratch(classay_handle *handle, size_t slot);

/* A buffer that stands for an input of a host-pointer form, until classay_unstage. `which` is below
 * LENT_ARRAYS. A CPU reads `contents` where they are. */
classay_buffer classay_call_lend(classay_call *call, size_t which, const void *contents,
                                 uint64_t count, size_t element_size);

/* The same for an output, which must still be read back. That may cost nothing if it is to go to
 * `place`, which a failed call then spoils. `place` may be NULL. */
classay_buffer classay_call_lend_output(classay_call *call, size_t which, void *place,
                                        uint64_t count, size_t element_size);
void classay_unstage(classay_buffer buffer);

/* program.c: building kernels. */

/* Builds primitives.cl and then the sources, a list that ends in NULL and outlives the handle.
 * The handle remembers each build. */
#define classay_call_program(call, ...) classay_call_custom_program(call, NULL, __VA_ARGS__)

/* The same, with the caller's own text where the sources have classay_callers_source. */
extern const char classay_callers_source[];
__attribute__((format(printf, 5, 6))) classay_program *
classay_call_custom_program(classay_call *call, const char *text, const char *const *sources,
                            unsigned group_size, const char *options_format, ...);
cl_kernel classay_call_kernel(classay_call *call, classay_program *program, const char *name);
unsigned classay_program_group_size(const classay_program *program);
void classay_programs_free(classay_program *programs);

#endif
