#include "shell.h"

#include "files.h"
#include "results.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder, *command, *out, *err;

void enter_scratch_folder(void)
{
    folder = g_dir_make_tmp("classay-test-XXXXXX", NULL);
    cr_assert(folder && chdir(folder) == 0);
    g_autofree char *path = g_strconcat(BUILD_ROOT "/cli:", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
    g_setenv("FIXTURES", TESTS_SOURCE "/fixtures", TRUE);
    g_setenv("STUDENTS", TESTS_SOURCE "/students", TRUE);
    /* Grading locks a file here, and may run submissions here as another user. */
    g_setenv("TMPDIR", folder, TRUE);
    chmod(folder, 0711);
    g_setenv("BUILT", BUILD_ROOT "/conformance/tests", TRUE);
}

void enter_scratch_folder_for_grading(void)
{
    enter_scratch_folder();
    if (shell("bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc --size 4096 --tmpfs "
              "/tmp true")
            .status != 0) {
        leave_scratch_folder();
        cr_skip_test("bubblewrap cannot make a sandbox here");
    }
}

void leave_scratch_folder(void)
{
    shell("cd / && rm -rf '%s'", folder);
}

void write_file(const char *path, const char *text)
{
    g_autofree char *parent = g_path_get_dirname(path);
    cr_assert(g_mkdir_with_parents(parent, 0777) == 0 && g_file_set_contents(path, text, -1, NULL));
}

void write_program(const char *name, const char *script)
{
    g_autofree char *path = g_build_filename(name, "step", NULL);
    write_file(path, script);
    expect_output(shell("cp \"$(command -v classay)\" '%s/solver'", name), "");
}

outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(command);
    g_free(out);
    g_free(err);
    command = line;
    char *words[] = {(char[]){"bash"}, (char[]){"-o"}, (char[]){"pipefail"},
                     (char[]){"-c"},   command,        NULL};
    int ending = 0;
    cr_assert(g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &ending,
                           NULL));
    return (outcome){WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending), command, out,
                     err};
}

void expect_outcome(outcome seen, int status, const char *text)
{
    cr_expect(seen.status == status && (strstr(seen.out, text) || strstr(seen.err, text)),
              "%s\nwanted status %d and \"%s\", got %d and:\n%.2000s%.2000s", seen.command, status,
              text, seen.status, seen.out, seen.err);
}

void expect_output(outcome seen, const char *text)
{
    cr_expect(seen.status == 0 && strcmp(seen.out, text) == 0,
              "%s\nwanted:\n%s\ngot status %d and:\n%.2000s%.2000s", seen.command, text,
              seen.status, seen.out, seen.err);
}

void expect_statuses(const char *path, const char *expected)
{
    json_auto_t *results = NULL;
    classay_error error;
    cr_assert_eq(read_json_file(path, &results, &error), CLASSAY_OK, "%s", error.message);
    cr_expect_eq(json_integer_value(json_object_get(results, "format_version")), 1);
    cr_expect(json_is_integer(json_object_get(results, "seed")) && *text_field(results, "driver"));
    g_autoptr(GString) statuses = g_string_new(NULL);
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        g_string_append_printf(statuses, "%s ", text_field(json_array_get(cases, i), "status"));
    cr_expect_str_eq(statuses->str, expected);
}
