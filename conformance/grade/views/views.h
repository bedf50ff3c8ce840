/* The views of a mark, and of the grades that gradebook_collect gives. */
#ifndef CLASSAY_VIEWS_H
#define CLASSAY_VIEWS_H

#include "report/report.h"

/* All that a student may see of a mark. Whatever goes to students is made from this alone. */
json_t *student_view(const json_t *mark);

/* Writes the files of a gradebook's views. */
classay_status write_views(const char *out, const json_t *grades, classay_error *error);

report_writer write_grades_csv, write_grades_junit, write_overview; /* of the grades */
report_writer write_mark_page, write_mark_text;                     /* of a mark or its view */
report_writer write_gradescope;                                     /* of a mark */

/* The wording that the views share. Each returns text for g_free. */
char *describe_score(const json_t *record);
char *describe_flags(const json_t *mark);
char *describe_group_name(const json_t *part, const json_t *group);
char *describe_group(const json_t *group);    /* in a line */
char *describe_failures(const json_t *group); /* in many */
char *describe_trouble(const json_t *part);   /* what kept it from running or from its marks */

static inline bool has_full_marks(const json_t *record)
{
    return real_field(record, "score") >= real_field(record, "max_score");
}

#endif
