/* Runs one case on Oclgrind, a simulated device that reports races and stray accesses. */
#include "marking.h"

enum { KEPT_LOG_BYTES = 4096 };

/* Leaves out the compiler's instructions, and the quoted source, which is off after a #line. */
static void keep_report(const char *report, json_t *record)
{
    g_autoptr(GRegex) quotations =
        g_regex_new("^\t(  .*)?\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *brief = g_regex_replace_literal(quotations, report, -1, 0, "", 0, NULL);
    set_text_field(record, "oclgrind_log", brief);
}

verdict run_on_oclgrind(sitting *self, const char *id, bool checks_initialisation, json_t *record)
{
    /* Oclgrind lacks some instructions of optimised code. It logs to a file, because what it prints
     * would be mixed with the submission's own lines. */
    g_autofree char *log = g_build_filename(self->box.scratch, "oclgrind.log", NULL);
    sitting simulated = *self;
    classay_device device = *self->run.device;
    g_strlcpy(device.name, "Oclgrind Simulator", sizeof device.name);
    simulated.run.device = &device;
    simulated.run.device_index = 0;
    simulated.run.wrapper = (const char *[]){"oclgrind",
                                             "--build-options",
                                             "-cl-opt-disable",
                                             "--max-errors",
                                             "2",
                                             "--log",
                                             log,
                                             "--data-races",
                                             checks_initialisation ? "--uninitialized" : NULL,
                                             NULL};
    verdict result = run_alone(&simulated, id, self->run.seed, self->run.seconds);

    g_auto(transcript) report = transcript_new(KEPT_LOG_BYTES, 1 << 20);
    verdict reading = {0};
    if (!sandbox_run(&self->box, (const char *[]){"sh", "-c", "cat \"$0\" && rm \"$0\"", log, NULL},
                     -1, -1, self->run.seconds * self->run.time_scale, &report, &reading))
        result.is_overrun |=
            verdict_set(&result, FAIL, "Oclgrind's log is gone") && reading.is_overrun;
    else if (*g_strstrip(report.text->str))
        keep_report(report.text->str, record);
    const char *cause = cause_in_text("", "", text_field(record, "oclgrind_log"));
    if (cause && (!*text_field(record, "cause") || strstr(cause, "race")))
        set_text_field(record, "cause", cause);
    return result;
}
