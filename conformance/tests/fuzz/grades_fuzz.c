#include "grade/gradebook.h"
#include "grade/views/views.h"
#include "parsers.h"
#include "well_formed.h"

#include <errno.h>
#include <unistd.h>

static void link_in(const char *folder, const char *name, const char *target)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_true(symlink(target, path) == 0 || errno == EEXIST);
}

/* Through two links, the one file is both the class and its marks. */
classay_status fuzz_grades(const char *path, const GString *bytes, GString *meaning,
                           classay_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    link_in(folder, "class.json", path);
    link_in(folder, "marks", folder);
    json_auto_t *grades = NULL;
    const classay_status status = gradebook_collect(folder, &grades, error);
    if (status != CLASSAY_OK)
        return status;
    g_autofree char *compact = json_dumps(grades, JSON_COMPACT);
    g_string_append(meaning, compact);

    const json_t *marks = json_object_get(grades, "submissions");
    check_csv(write_grades_csv, grades);
    check_html(write_overview, grades);
    g_assert_cmpuint(check_xml(write_grades_junit, grades, "testsuite"), ==,
                     json_array_size(marks));

    const json_t *mark = json_array_get(marks, 0);
    json_auto_t *view = student_view(mark);
    check_html(write_mark_page, mark);
    check_html(write_mark_page, view);
    check_json(write_gradescope, mark);
    g_free(check_text(write_mark_text, view));
    return CLASSAY_OK;
}
