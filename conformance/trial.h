/* A case made ready to run: its job, its arrays, and what the oracle expects. */
#ifndef CLASSAY_TRIAL_H
#define CLASSAY_TRIAL_H

#include "case_id.h"
#include "equihash/vectors.h"
#include "job.h"
#include "random.h"
#include "verdict.h"

typedef struct {
    const equihash_vectors *vectors; /* that an id may name */
    job work;
    bool out_of_order;
    unsigned repeats; /* runs on the same input */
    unsigned refills; /* inputs, one after another in the same buffers */

    /* What the algorithm's plan leaves for its other functions. */
    struct {
        unsigned data, pattern;
        uint64_t run_length;
        bool has_poison_ends;
        const equihash_vector *vector;
    } recipe;
    double operations;              /* roughly; time limits scale with it */
    double amount;                  /* what a benchmark's rate counts, in the algorithm's unit */
    double oracle_bytes;            /* the most memory that the oracle takes */
    const char *unfit_for_programs; /* why a step_world program cannot be given it, or NULL */
    bool has_no_bound;              /* so only a bit-exact subject can be judged */

    uint32_t needed_claims; /* without which a subject is not given it */
    const char *claims_in_words;

    /* The least that any implementation asks of a device. */
    struct {
        double bytes_read, bytes_written, instructions;
        bool is_one_pass; /* so a cache helps only if the last call left the input there */
    } demand;

    char *arrays[MAX_ARRAYS];   /* with their guard zones; the outputs are the subject's latest */
    void *expected[MAX_ARRAYS]; /* room for what the oracle gives for each output */
} trial;

/* What a judge must allow for, and may demand. */
typedef struct {
    bool may_flush_f32;
    bool has_exact_heat;
} leeway;

/* Reads an id. Nothing is allocated yet, and `vectors` must outlive the trial. */
classay_status trial_plan(trial *self, const char *text, const equihash_vectors *vectors,
                          classay_error *error);

/* For the algorithms' plans. */
void trial_declare(trial *self, size_t i, const char *name, array_role role, uint64_t count,
                   size_t element_size);

/* Makes the inputs of a trial that was just planned, and asks the oracle. */
classay_status trial_fill(trial *self, random_source *source, classay_error *error);
void trial_poison_outputs(trial *self);

/* Has the algorithm's judge look at the outputs, and checks their guard zones. */
void trial_judge(const trial *self, leeway allowed, verdict *result);
void trial_clear(trial *self);

static inline void *trial_array(const trial *self, size_t i)
{
    return self->arrays[i] + self->work.arrays[i].offset * self->work.arrays[i].element_size;
}

/* Fails if the subject wrote to an output from element `first` on. */
void trial_check_unwritten(const trial *self, size_t i, uint64_t first, verdict *result);

#endif
