#include "export.h"

#include "draft_folder.h"
#include "files.h"
#include "repro_runtime.h.h"
#include "text.h"

#include <glib/gstdio.h>

#include <errno.h>
#include <inttypes.h>
#include <math.h>

_Static_assert(MAX_ARRAYS <= 8, "repro_runtime.h has room for 8 arrays");

#define REFUSE(...) CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, __VA_ARGS__)

/* Text from outside may only be a line comment: nothing in it can then end the comment. */
static void write_comment(FILE *file, const char *text)
{
    g_autofree char *safe = printable(text);
    g_auto(GStrv) lines = g_strsplit(safe, "\n", 0);
    for (char **line = lines; *line; line++)
        fprintf(file, "// %s\n", g_strdelimit(*line, "\\?", '.'));
}

static void write_real(FILE *file, double value)
{
    if (isfinite(value))
        fprintf(file, "%.17g", value);
    else
        fprintf(file, "%d.0 / 0.0", isnan(value) ? 0 : value > 0 ? 1 : -1);
}

/* A crash, a hang or an OpenCL error has no evidence, and shows itself on the way. */
static void write_expectation(FILE *file, const trial *failed, const evidence *found)
{
    if (found->solution) {
        const size_t length = classay_equihash_index_count(&failed->work.equihash.puzzle.params);
        fputs("    static const uint32_t solution[] = {", file);
        for (size_t i = 0; i < length; i++)
            fprintf(file, "%s%" PRIu32 ",", i % 8 ? " " : "\n        ", found->solution[i]);
        fprintf(file, "};\n    return expect_solution(solution, %zu, %d);\n", length,
                found->is_missing);
        return;
    }
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const uintptr_t offset = (uintptr_t)found->place - (uintptr_t)failed->arrays[i];
        if (offset >= failed->work.arrays[i].bytes)
            continue;
        fprintf(file, "    return expect_%s(arrays[%zu], %" PRIuPTR ", %zu, ",
                found->is_numeric ? "near" : "bits", i, offset, found->size);
        if (found->is_numeric) {
            write_real(file, found->expected);
            fputs(", ", file);
            write_real(file, found->bound);
        } else {
            fprintf(file, "0x%" PRIx64, found->expected_bits);
        }
        fputs(");\n", file);
        return;
    }
    fputs("    return conclude(1);\n", file);
}

static classay_status write_program(const char *folder, const char *calls, const run_setup *setup,
                                    const char *id, const trial *failed, const verdict *result,
                                    classay_error *error)
{
    g_autofree char *path = g_build_filename(folder, "repro.c", NULL);
    output_file file;
    classay_status status = output_open(&file, path, error);
    if (status == CLASSAY_OK) {
        g_autofree char *heading = g_strdup_printf(
            "The OpenCL calls of the classay case %s, seed %" PRIu64 ".\nOn %s (%s %s): %s: %s\n\n"
            "    cc repro.c -o repro -lOpenCL && ./repro [PART OF A DEVICE'S NAME]\n\n"
            "The calls are in main, at the end. It exits 0 if that failure is gone.",
            id, setup->seed, setup->device->name, setup->device->platform_name,
            setup->device->driver, status_names[result->status], result->message);
        write_comment(file.stream, heading);
        g_autofree char *name = g_strescape(setup->device->name, NULL);
        fprintf(
            file.stream,
            "\n%s\nint main(int argc, char **argv)\n{\n    start(argc > 1 ? argv[1] : \"%s\");\n"
            "%s",
            repro_runtime_h, name, calls);
        write_expectation(file.stream, failed, &result->found);
        fputs("}\n", file.stream);
        status = output_publish(&file, error);
    }
    output_clear(&file);
    return status;
}

static classay_status record(runner *cases, const char *id, const verdict *original,
                             const char *folder, classay_error *error)
{
    const run_setup *setup = runner_setup(cases);
    const verdict result = runner_record(cases, id, folder);
    const trial *failed = runner_latest_trial(cases);
    g_autofree char *path = g_build_filename(folder, RECORDED_CALLS, NULL);
    if (*setup->interrupted)
        return REFUSE("interrupted");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return REFUSE("its calls could not be written down; is the disk full?");
    if (!fails_alike(result, original))
        return REFUSE("it did not fail in the same way while it was being recorded");
    if (!failed)
        return REFUSE("the subject fails before it is given the case");
    if (failed->out_of_order || failed->work.preferred_form == READ_FORM ||
        result.found.needs_the_suite)
        return REFUSE("this kind of failure cannot be shown by replaying calls");

    g_autofree char *calls = NULL;
    const classay_status status = read_text_file(path, &calls, error);
    g_remove(path);
    if (status != CLASSAY_OK)
        return status;
    if (!strstr(calls, " = build(") || (result.found.place && !strstr(calls, "arrays[")))
        return REFUSE("the subject does not build kernels and run them on the case's buffers");
    if (strstr(calls, UNRECORDED_CALL))
        return REFUSE("the subject makes OpenCL calls that are not recorded");
    return write_program(folder, calls, setup, id, failed, &result, error);
}

/* A name that is taken gets a number. */
static classay_status publish(const draft_folder *draft, const char *parent, const char *id,
                              char **folder, classay_error *error)
{
    g_autofree char *name =
        g_strcanon(g_strndup(id, 200), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "=,.+-", '_');
    *folder = g_build_filename(parent, name, NULL);
    for (unsigned copy = 2; g_rename(draft, *folder) != 0; copy++) {
        if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR)
            return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot make %s: %s", *folder,
                                g_strerror(errno));
        g_free(*folder);
        *folder = g_strdup_printf("%s/%s.%u", parent, name, copy);
    }
    return CLASSAY_OK;
}

classay_status export_failure(runner *cases, const char *id, const verdict *original,
                              const char *parent, char **folder, classay_error *error)
{
    const run_setup *setup = runner_setup(cases);
    if (!setup->device || setup->program)
        return REFUSE("only a subject that runs on the chosen device can be recorded");
    g_autoptr(draft_folder) draft = NULL;
    classay_status status = draft_folder_make(parent, 0777, &draft, error);
    if (status == CLASSAY_OK)
        status = record(cases, id, original, draft, error);
    return status == CLASSAY_OK ? publish(draft, parent, id, folder, error) : status;
}
