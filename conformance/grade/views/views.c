#include "views.h"

#include "files.h"

static classay_status write_in(const char *folder, const char *name, report_writer *writer,
                               const json_t *subject, classay_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    const classay_status status = make_folder(parent, 0777, error);
    return status == CLASSAY_OK ? write_report(path, writer, subject, error) : status;
}

classay_status write_views(const char *out, const json_t *grades, classay_error *error)
{
    static const struct {
        const char *name;
        report_writer *writer;
    } files[] = {{"grades.csv", write_grades_csv},
                 {"grades.json", write_json},
                 {"grades.xml", write_grades_junit},
                 {"index.html", write_overview}};
    classay_status status = CLASSAY_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(files) && status == CLASSAY_OK; i++)
        status = write_in(out, files[i].name, files[i].writer, grades, error);
    FOR_EACH_IN (grades, "submissions", mark) {
        json_auto_t *view = student_view(mark);
        g_autofree char *feedback = g_strdup_printf("feedback/%s.html", text_field(mark, "file"));
        g_autofree char *details = g_strdup_printf("details/%s.html", text_field(mark, "file"));
        if (status == CLASSAY_OK)
            status = write_in(out, feedback, write_mark_page, view, error);
        if (status == CLASSAY_OK)
            status = write_in(out, details, write_mark_page, mark, error);
    }
    return status;
}
