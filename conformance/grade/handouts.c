#include "handouts.h"

#include "draft_folder.h"
#include "files.h"
#include "tool.h"

#include <inttypes.h>

static classay_status write_in(const char *folder, const char *name, const char *text,
                               classay_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    output_file file;
    classay_status status = output_open(&file, path, error);
    if (status == CLASSAY_OK) {
        fputs(text, file.stream);
        status = output_publish(&file, error);
    }
    output_clear(&file);
    return status;
}

classay_status write_starter(const char *folder, const char *shipped, const char *task,
                             const rubric *visible, classay_error *error)
{
    g_autoptr(GDir) existing = g_dir_open(folder, 0, NULL);
    if (existing && g_dir_read_name(existing))
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "%s is not empty, so no starter kit is written there", folder);
    g_autofree char *kit = g_build_filename(shipped, "starters", task, ".", NULL);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    /* An empty folder is filled, not replaced: it may be where the user's shell is. */
    g_autofree char *parent = existing ? g_strdup(whole) : g_path_get_dirname(whole);
    g_autoptr(draft_folder) draft = NULL;
    classay_status status = draft_folder_make(parent, 0777, &draft, error);
    if (status == CLASSAY_OK)
        status = RUN_TOOL(error, "cp", "-R", "--no-preserve=mode", "--", kit, draft);
    if (status == CLASSAY_OK)
        status = write_in(draft, "rubric.txt", visible->plain->str, error);
    if (status != CLASSAY_OK)
        return status;
    return existing ? RUN_TOOL(error, "sh", "-c", "mv -- \"$0\"/* \"$1\"", draft, whole)
                    : RUN_TOOL(error, "mv", "--no-target-directory", "--", draft, whole);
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
    g_autoptr(draft_folder) folder = NULL;
    if (draft_folder_make(g_get_tmp_dir(), 0700, &folder, error) != CLASSAY_OK)
        return CLASSAY_IO_ERROR;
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
    return status;
}
