/* What passes between the runner and a worker. A worker learns a problem and its inputs, and never
 * a seed, an expected answer or a verdict. */
#ifndef CLASSAY_JOB_H
#define CLASSAY_JOB_H

#include <classay/plugin.h>

enum { DOT, REDUCE, HEAT, EQUIHASH, ALGORITHM_COUNT };

/* The arrays of each algorithm's job. */
enum { DOT_X, DOT_Y, DOT_RESULT };
enum { REDUCE_KEYS, REDUCE_VALUES, REDUCE_OUT_KEYS, REDUCE_OUT_VALUES, REDUCE_COUNT };
enum { HEAT_KINDS, HEAT_BEFORE, HEAT_AFTER };
enum { EQUIHASH_INPUT, EQUIHASH_STEPS, EQUIHASH_INDICES, EQUIHASH_COUNT };
enum { MAX_ARRAYS = 5 };

/* Fills guard zones, stride gaps and unwritten outputs. It is a NaN both as f32 and as f64. */
#define POISON_WORD UINT32_C(0x7ff5a5a5)

static inline void fill_with_poison(void *words, uint64_t bytes)
{
    for (uint64_t i = 0; i < bytes / sizeof(uint32_t); i++)
        ((uint32_t *)words)[i] = POISON_WORD;
}

typedef enum {
    UNUSED,
    INPUT,
    OUTPUT,
    ANSWER, /* a result or a count; a timed call ends when it has been read back */
} array_role;

typedef struct {
    const char *name; /* of no use in the worker's address space */
    array_role role;
    size_t element_size;
    uint64_t offset, count; /* in elements; guard zones lie before and after */
    uint64_t bytes;         /* with the guard zones */
} job_array;

/* Where a call's arrays lie. In the read form, its answer is on the host and the rest is not. */
enum { DEVICE_FORM = 1, HOST_FORM = 2, READ_FORM = 4 };

typedef struct {
    unsigned algorithm;
    unsigned preferred_form;
    unsigned copies; /* of the arrays, which calls take in turn so that caches cannot help */
    classay_dot_batch batch; /* for dot, if is_batched */
    bool is_batched;
    unsigned custom_operator; /* for reduce: an index into custom_operators */
    union {
        classay_dot_problem dot;
        classay_reduce_problem reduce;
        classay_heat_problem heat;
        struct {
            classay_equihash_puzzle puzzle;
            uint64_t nonces;
        } equihash;
    };
    job_array arrays[MAX_ARRAYS];
} job;

static inline double job_bytes(const job *work)
{
    double bytes = 0;
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        bytes += (double)work->arrays[i].bytes;
    return bytes;
}

/* The preferred one of a subject's forms, or the nearest that it has. */
static inline unsigned form_used(const job *work, unsigned forms)
{
    return forms & work->preferred_form ? work->preferred_form
           : forms & DEVICE_FORM        ? DEVICE_FORM
           : forms & READ_FORM          ? READ_FORM
                                        : HOST_FORM;
}

/* `classay-worker MODULE DEVICE QUEUE VARIANT` talks on this descriptor. It starts with a greeting,
 * and then answers each request with a classay_error. */
enum { WORKER_CHANNEL = 3, CHUNK_BYTES = 4 << 20 };

/* Tells a worker that the runner has died. */
#define ORPHAN_SIGNAL SIGRTMIN

/* classay-recorder takes a folder as a fifth argument, and lists its OpenCL calls in this file
 * there. It removes the file if anything cannot be written. */
#define RECORDED_CALLS "calls.txt"
#define UNRECORDED_CALL "#error unrecorded"

typedef struct {
    classay_error error;
    char name[64], device[256];
    uint32_t claims;
    unsigned forms[ALGORITHM_COUNT];
} greeting;

/* A few bytes of one array. */
typedef struct {
    uint64_t array, start, length;
    unsigned char bytes[32];
} sample;
enum { MOST_SAMPLES_SENT = 8 };

typedef struct {
    enum {
        LOAD,  /* the bytes of every array follow the request */
        RUN,   /* calls the subject `calls` times */
        FETCH, /* the bytes of every array come before the answer */
        POKE,  /* writes the samples into the arrays */
        PEEK,  /* the samples, read from the arrays, come before the answer */
        SPOIL, /* poisons the outputs again */
    } kind;
    uint64_t calls;
    unsigned copy; /* the one that is meant, or that the first call takes */
    sample samples[MOST_SAMPLES_SENT];
    job work;
} request;

#endif
