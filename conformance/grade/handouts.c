#include "handouts.h"

#include "files.h"
#include "tool.h"

#include <inttypes.h>

static classay_status write_in(const char *folder, const char *name, const char *text,
                               classay_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, text, -1, &failure)
               ? CLASSAY_OK
               : CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", failure->message);
}

classay_status write_starter(const char *folder, const char *shipped, const char *task,
                             const rubric *visible, classay_error *error)
{
    g_autoptr(GDir) existing = g_dir_open(folder, 0, NULL);
    if (existing && g_dir_read_name(existing))
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "%s is not empty, so no starter kit is written there", folder);
    g_autofree char *kit = g_build_filename(shipped, "starters", task, ".", NULL);
    classay_status status = make_folder(folder, 0777, error);
    if (status == CLASSAY_OK)
        status = RUN_TOOL(error, "cp", "-R", "--no-preserve=mode", "--", kit, folder);
    return status == CLASSAY_OK ? write_in(folder, "rubric.txt", visible->plain->str, error)
                                : status;
}

static classay_status gather_autograder(const char *folder, const char *shipped,
                                        const rubric *rules, uint64_t seed,
                                        const char *const *options, classay_error *error)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (; *options; options++) {
        g_autofree char *quoted = g_shell_quote(*options);
        g_string_append_printf(words, "options+=(%s)\n", quoted);
    }
    g_autofree char *digits = g_strdup_printf("%" PRIu64 "\n", seed);
    g_autofree char *scripts = g_build_filename(shipped, "gradescope", ".", NULL);
    classay_status status = RUN_TOOL(error, "cp", "-R", scripts, folder);
    if (status == CLASSAY_OK)
        status = write_in(folder, "options", words->str, error);
    if (status == CLASSAY_OK)
        status = write_in(folder, "seed", digits, error);
    return status == CLASSAY_OK ? write_in(folder, "rubric.txt", rules->text, error) : status;
}

classay_status write_autograder(const char *path, const char *shipped, const rubric *rules,
                                uint64_t seed, const char *const *options, classay_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *folder = g_dir_make_tmp("classay-XXXXXX", &failure);
    if (!folder)
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", failure->message);
    output_file file;
    classay_status status = output_open(&file, path, error);
    if (status == CLASSAY_OK)
        status = gather_autograder(folder, shipped, rules, seed, options, error);
    if (status == CLASSAY_OK)
        status = run_tool((const char *[]){"zip", "-q", "-r", "-j", "-", folder, NULL},
                          fileno(file.stream), UINT64_MAX, error);
    if (status == CLASSAY_OK)
        status = output_publish(&file, error);
    output_clear(&file);
    RUN_TOOL(NULL, "rm", "-rf", folder);
    return status;
}
