/* What an assignment gives marks for. docs/rubrics.md describes the file. */
#ifndef CLASSAY_RUBRIC_H
#define CLASSAY_RUBRIC_H

#include "equihash/vectors.h"
#include "sandbox/sandbox.h"
#include "settings.h"

/* Something in a submission that is built and run on its own. */
typedef struct {
    const char *name; /* "" if it is the only one */
    char *build;
    const char *program, *plugin; /* one of these; the plug-in is a glob */
    bool needs_kernels;
} rubric_part;

/* What Oclgrind is sure to manage, in the units of a trial. */
#define SIMULATED_OPERATIONS_A_SECOND 2e4

typedef enum { OUTPUT_GROUP, RACE_GROUP, SPEED_GROUP } group_kind;
extern const char *const group_kind_names[];

typedef struct {
    const char *name;
    unsigned line;
    group_kind kind;
    double marks, case_seconds;
    bool is_hidden, needs_all;
    GPtrArray *ids;
    char **parts; /* NULL for every part */

    const char *against; /* the variant that speed is a ratio to */
    GArray *ratios;      /* of doubles; each one reached earns an equal share */
} rubric_group;

typedef struct {
    unsigned algorithm;
    const char *build, *program, *plugin; /* these replace the rubric's own */
    bool is_visible_only;
    const equihash_vectors *vectors;
} rubric_options;

typedef struct {
    GArray *parts, *groups;
    sandbox_limits limits;
    double case_seconds, build_seconds, total_seconds;
    uint64_t overruns;

    char *text;     /* as it was written */
    GString *plain; /* the sections in force, without comments */
    settings_file file;
} rubric;

/* `choice` is a path, the name of a rubric in the folder `shipped`, or NULL for the default. Clear
 * the rubric after a failure too. */
classay_status rubric_load(rubric *self, const char *choice, const char *shipped,
                           const rubric_options *options, classay_error *error);
void rubric_clear(rubric *self);

static inline rubric_part *rubric_part_at(const rubric *self, size_t i)
{
    return &g_array_index(self->parts, rubric_part, i);
}

static inline rubric_group *rubric_group_at(const rubric *self, size_t i)
{
    return &g_array_index(self->groups, rubric_group, i);
}

static inline bool group_applies(const rubric_group *group, const rubric_part *part)
{
    return !group->parts || g_strv_contains((const char *const *)group->parts, part->name);
}

bool rubric_has(const rubric *self, group_kind kind);

/* rubric_cases.c: reads a group's `cases` lines into its ids. */
void read_group_cases(section *from, const rubric_options *options, bool is_for_programs,
                      rubric_group *group);

#endif
