#include "submission.h"

#include "files.h"
#include "text.h"
#include "tool.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

enum { MOST_STEM_BYTES = 120 };

/* A stem that is not the name itself ends in a digest of the name, so no two are the same. */
static char *make_stem(const char *name)
{
    GString *stem = g_string_new(NULL);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    for (char *place = valid; *place && stem->len < MOST_STEM_BYTES;
         place = g_utf8_next_char(place)) {
        const gunichar letter = g_utf8_get_char(place);
        const bool is_plain = g_unichar_isalnum(letter) || (stem->len > 0 && strchr("._-", *place));
        g_string_append_unichar(stem, is_plain ? letter : '_');
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    if (strcmp(stem->str, name) != 0)
        g_string_append_printf(stem, "+%.12s", digest);
    return g_string_free(stem, FALSE);
}

static submission *new_submission(const char *path, bool is_folder)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    char *suffix = strrchr(name, '.');
    if (!is_folder && suffix && suffix > name && g_ascii_strcasecmp(suffix, ".zip") == 0)
        *suffix = '\0';
    const submission made = {resolve_path(path), g_strdelimit(printable(name), "\t\n", '?'),
                             make_stem(name), is_folder};
    return g_memdup2(&made, sizeof made);
}

static void free_submission(void *stored)
{
    submission *self = stored;
    g_free(self->path);
    g_free(self->name);
    g_free(self->stem);
    g_free(self);
}

static int compare_stems(const void *a, const void *b)
{
    return strcmp((*(submission *const *)a)->stem, (*(submission *const *)b)->stem);
}

classay_status submissions_list(const char *const *paths, const char *out, GPtrArray **list,
                                classay_error *error)
{
    *list = g_ptr_array_new_with_free_func(free_submission);
    for (; *paths; paths++) {
        struct stat found;
        if (stat(*paths, &found) != 0)
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "cannot read %s: %s", *paths,
                                g_strerror(errno));
        if (!S_ISDIR(found.st_mode) && !S_ISREG(found.st_mode))
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s is no folder or file", *paths);
        submission *next = new_submission(*paths, S_ISDIR(found.st_mode));
        if (strcmp(next->path, out) == 0)
            free_submission(next);
        else
            g_ptr_array_add(*list, next);
    }
    if ((*list)->len == 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "--out needs a folder of its own, apart from the submission's");

    g_ptr_array_sort(*list, compare_stems);
    for (guint i = 1; i < (*list)->len; i++) {
        const submission *a = (*list)->pdata[i - 1];
        const submission *b = (*list)->pdata[i];
        if (strcmp(a->stem, b->stem) == 0)
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                                "%s and %s would both be marked as \"%s\"; rename or leave out one",
                                a->path, b->path, a->name);
    }
    return CLASSAY_OK;
}

classay_status submission_pack(const submission *self, const char *out, uint64_t most_mib,
                               int archive, char **fingerprint, classay_error *error)
{
    const size_t length = strlen(self->path);
    const bool holds_out = strncmp(out, self->path, length) == 0 && out[length] == '/';
    g_autofree char *without_out =
        g_strconcat("--exclude=.", holds_out ? out + length : "/.git", NULL);
    const char *const pack[] = {"tar",
                                "--create",
                                "--file=-",
                                "--sort=name",
                                "--mtime=@0",
                                "--owner=:0",
                                "--group=:0",
                                "--numeric-owner",
                                "--mode=a=,u=rwx",
                                "--no-wildcards",
                                "--exclude=.git",
                                without_out,
                                "--no-unquote",
                                "--directory",
                                self->path,
                                ".",
                                NULL};
    const char *const copy[] = {"cat", self->path, NULL};
    g_auto(GStrv) in_english = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    const tool_setup how = {
        -1, archive, most_mib << 20, (const char *const *)in_english, HUGE_VAL, &(sig_atomic_t){0}};
    int outcome = 0;
    classay_error complaint;
    const classay_status status =
        run_tool_with(self->is_folder ? pack : copy, &how, &outcome, &complaint);
    if (status == CLASSAY_BAD_FILE)
        return CLASSAY_FAIL(error, status, "the submission is past the limit of %" PRIu64 " MiB",
                            most_mib);
    if (outcome != 0 && strstr(complaint.message, "Permission denied"))
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", complaint.message);
    if (status != CLASSAY_OK)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "it could not be copied: %s",
                            complaint.message);
    g_autoptr(GMappedFile) bytes = g_mapped_file_new_from_fd(archive, FALSE, NULL);
    if (bytes)
        *fingerprint = g_compute_checksum_for_data(G_CHECKSUM_SHA256,
                                                   (const void *)g_mapped_file_get_contents(bytes),
                                                   g_mapped_file_get_length(bytes));
    return CLASSAY_OK;
}
