/* grade.c reads the options and writes what a teacher hands out. grade_class.c marks and merges. */
#ifndef CLASSAY_GRADE_H
#define CLASSAY_GRADE_H

#include "cli.h"

#include "grade/assignment.h"

typedef struct {
    char *task, *rubric, *build, *program, *plugin, *out, *device, *jobs, *seed, *time_scale,
        *shard, *share, *gradescope, *starter, *autograder;
    gboolean is_visible_only, marks_again, merges, trusts_container, prints_rubric;
} grade_options;

int grade_class(const grade_options *given, const char *shipped, assignment *task, char **paths);
int merge_grades(const grade_options *given, char **shards);

#endif
