#include "diagnosis.h"

#include "clock.h"
#include "export/export.h"
#include "results.h"
#include "shrink.h"

#include <inttypes.h>

#define SECONDS_FOR_ONE_SHRINK 10.0

static void append_option(GString *line, const char *option, const char *value)
{
    if (!value)
        return;
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(line, "%s %s", option, quoted);
}

void add_replay(const run_setup *setup, const diagnosis_setup *diagnosis, const char *id,
                json_t *record)
{
    g_autoptr(GString) line = g_string_new(NULL);
    append_option(line, "classay check", id);
    g_string_append_printf(line, " --seed %" PRIu64, setup->seed);
    if (!setup->device)
        g_string_append(line, " --device ref");
    else if (!diagnosis->replays_elsewhere)
        g_string_append_printf(line, " --device %zu", setup->device_index);
    append_option(line, " --plugin", setup->plugin);
    append_option(line, " --program", setup->program);
    append_option(line, " --vectors", strstr(id, "vector=") ? diagnosis->vectors_folder : NULL);
    g_string_append(line, setup->expects_silence ? " --expect-silence" : "");
    if (setup->time_scale != 1)
        g_string_append_printf(line, " --time-scale %g", setup->time_scale);
    set_text_field(record, "replay", line->str);
}

static void retry_unoptimised(runner *cases, const run_setup *setup, const char *id, json_t *record)
{
    const char *variant = case_variant(id);
    const bool is_built_in =
        setup->device && !setup->plugin && !setup->program &&
        (!names_shipped_subject(variant) || g_str_has_prefix(variant, "textbook:"));
    if (!is_built_in || strstr(variant, "optimise=0"))
        return;
    g_autofree char *plain = g_strconcat(id,
                                         *variant          ? ","
                                         : strchr(id, '@') ? ""
                                                           : "@",
                                         "optimise=0", NULL);
    const case_status status = runner_attempt(cases, plain, NULL).status;
    if (!*setup->interrupted)
        set_text_field(record, "unoptimised", status_names[status]);
}

static void add_export(runner *cases, const diagnosis_setup *diagnosis, const char *id,
                       const verdict *failure, json_t *record)
{
    g_autofree char *folder = NULL;
    classay_error error;
    if (!json_object_get(diagnosis->exported, id)) {
        if (export_failure(cases, id, failure, diagnosis->export_folder, &folder, &error) !=
            CLASSAY_OK) {
            set_text_field(record, "not_exported", error.message);
            return;
        }
        set_text_field(diagnosis->exported, id, folder);
    }
    json_object_set(record, "exported", json_object_get(diagnosis->exported, id));
}

void diagnose(runner *cases, diagnosis_setup *diagnosis, const verdict *failure, json_t *record)
{
    const run_setup *setup = runner_setup(cases);
    const char *id = text_field(record, "id");
    const case_status status = failure->status;
    if (status == FLAKY)
        return;
    const double start = seconds_now();
    if (diagnosis->seconds_left > 0 || status != TIMEOUT)
        retry_unoptimised(cases, setup, id, record);
    if (diagnosis->seconds_left > 0 && status != TIMEOUT)
        shrink_failure(cases, failure,
                       MIN(diagnosis->seconds_left, SECONDS_FOR_ONE_SHRINK * setup->time_scale),
                       record);
    diagnosis->seconds_left -= seconds_now() - start;

    const char *smaller = text_field(record, "smallest");
    if (diagnosis->export_folder && !*setup->interrupted)
        add_export(cases, diagnosis, *smaller ? smaller : id, failure, record);
}
