/* Marking one submission. docs/formats.md describes the mark, a JSON object. */
#ifndef CLASSAY_MARKING_H
#define CLASSAY_MARKING_H

#include "assignment.h"
#include "clock.h"
#include "results.h"
#include "submission.h"

/* Every part goes through one stage before any starts the next, each time in a new sandbox. So
 * nothing that a hidden case does can reach what the student is shown. */
typedef enum { VISIBLE_STAGE, HIDDEN_STAGE, TIMED_STAGE, STAGE_COUNT } stage;

typedef struct {
    const assignment *task;
    json_t *mark;
    uint64_t overruns;
    double seconds_spent;
    bool has_retried_a_hang, has_a_build_hung, is_out_of_time;
} marking;

typedef struct {
    marking *whole;
    const rubric_part *rules;
    json_t *record;
    size_t later_parts;

    int snapshot; /* a file for an archive of its built files and its kernel cache */
    char *plugin; /* the file that the rubric's glob matched */
    bool has_snapshot, cannot_start, is_given_up, has_failed;
    bool is_unoptimised;  /* since the driver's optimiser broke it */
    double probed_amount; /* of the case that was run without kernels */
} part_marking;

/* One part in one stage. */
typedef struct {
    part_marking *part;
    stage when;
    sandbox box;
    run_setup run;
    double start;
} sitting;

/* marking.c. Fails only for a fault of this machine's.
 * `turn` is a file that is locked: shared as a rule, and exclusively while timing. */
classay_status mark_submission(const assignment *task, const sandbox_setup *box,
                               const submission *work, int archive, int turn, json_t *mark,
                               classay_error *error);

/* mark.c: the record. A new one has every case, none of them run. */
json_t *new_mark(const assignment *task, const submission *work);
json_t *group_record(const part_marking *part, const rubric_group *group); /* NULL if not its own */
void record_verdict(part_marking *part, verdict *result, json_t *record);
G_GNUC_PRINTF(2, 3) void flag_for_teacher(const part_marking *part, const char *format, ...);
void make_provisional(const part_marking *part); /* so that the next run marks it again */
bool is_wholly_correct(const rubric_part *part, const json_t *record);
void add_scores(const assignment *task, json_t *mark);
stage stage_of(const rubric_group *group);

/* patience.c: how long a submission that hangs or breaks limits is borne with. */
void count_overruns(part_marking *part, uint64_t count);
const char *why_given_up(const sitting *self); /* or NULL */

/* build.c. Each puts the reason for a failure in the part's record. */
bool build_part(sitting *self, int archive, bool is_folder);
bool save_snapshot(sitting *self);
bool restore_snapshot(sitting *self);

/* cases.c */
void run_groups(sitting *self);
verdict run_alone(const sitting *self, const char *id, uint64_t seed, double seconds);

/* causes.c: names the cause of a failure that has no outputs to go by. May give NULL. */
const char *cause_in_text(const char *id, const char *message, const char *printed);

/* kernel_probe.c: finds out whether the part's answers come from its kernels. */
void probe_kernels(sitting *self);

/* oclgrind.c. `record` gets Oclgrind's report, if there is one. */
verdict run_on_oclgrind(sitting *self, const char *id, bool checks_initialisation, json_t *record);

/* triage.c: looks into a part's first failure. If it was the driver's, the verdict becomes a pass.
 */
void triage(sitting *self, runner *cases, verdict *failure, json_t *record);

#endif
