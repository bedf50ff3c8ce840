/* Getting a part's files into a sandbox: by building them, or from the sandbox that did. */
#include "marking.h"

#include <math.h>
#include <unistd.h>

enum { KEPT_LOG_BYTES = 16384 };

/* What is said of a command, a header or a library that does not exist. */
#define NOT_FOUND "status 127|Error 127|fatal error: .*(No such file|not found)|cannot find -l"

static transcript new_log(const sitting *self)
{
    return transcript_new(KEPT_LOG_BYTES, self->box.setup.limits.output_mib << 20);
}

static bool run_step(sitting *self, const char *what, const char *const *words, int input,
                     int channel, transcript *log)
{
    part_marking *part = self->part;
    const assignment *task = part->whole->task;
    /* Several parts whose builds all hang must not take that long each. */
    const double seconds = part->whole->has_a_build_hung
                               ? fmin(task->rules.build_seconds, 1.5 * task->rules.case_seconds)
                               : task->rules.build_seconds;
    verdict result = {0};
    lseek(input, 0, SEEK_SET);
    if (sandbox_run(&self->box, words, input, channel, seconds * task->run.time_scale, log,
                    &result))
        return true;
    g_autofree char *problem = g_strdup_printf("%s: %s", what, result.message);
    set_text_field(part->record, "problem", problem);
    part->whole->has_a_build_hung |= result.status == TIMEOUT;
    count_overruns(part, result.status == TIMEOUT
                             ? (uint64_t)ceil(seconds / task->rules.case_seconds)
                             : result.is_overrun);
    return false;
}

static bool find_plugin(sitting *self)
{
    static const char *const list = "IFS=; for f in $0; do [ ! -f $f ] || printf '%s\\n' $f; done";
    part_marking *part = self->part;
    g_auto(transcript) found = new_log(self);
    if (!run_step(self, "looking for the plug-in failed",
                  (const char *[]){"sh", "-c", list, part->rules->plugin, NULL}, -1, -1, &found))
        return false;
    const char *names = g_strchomp(found.text->str);
    if (*names && !strchr(names, '\n')) {
        part->plugin = g_strdup(names);
        return true;
    }
    const bool has_several = *names;
    if (!has_several) {
        transcript_forget(&found);
        run_step(self, "listing its files failed", (const char *[]){"ls", "-m", "-p", NULL}, -1, -1,
                 &found);
    }
    g_autofree char *problem = g_strdup_printf(
        "after the build, one plug-in must match %s, and %s\n%.300s", part->rules->plugin,
        has_several ? "several do:" : "none does. Is the makefile in the top folder? That holds:",
        g_strstrip(found.text->str));
    set_text_field(part->record, "problem", problem);
    flag_for_teacher(part, "no one plug-in was found: see how the work was packed");
    return false;
}

bool build_part(sitting *self, int archive, bool is_folder)
{
    part_marking *part = self->part;
    const rubric_part *rules = part->rules;
    if (why_given_up(self)) {
        set_text_field(part->record, "problem", why_given_up(self));
        return false;
    }
    g_autofree char *unpack = g_build_filename(self->box.provided, "unpack", NULL);
    g_autofree char *commands =
        g_strjoin(" ", rules->build, rules->program ? rules->program : rules->plugin, NULL);
    g_autofree char *name = g_strconcat("PART=", rules->name, NULL);
    g_auto(transcript) log = new_log(self);
    const bool is_unpacked = run_step(
        self, "unpacking failed",
        (const char *[]){unpack, is_folder ? "tar" : "zip", commands, NULL}, archive, -1, &log);
    if (!is_unpacked)
        flag_for_teacher(part, "it could not be unpacked as a %s", is_folder ? "folder" : "zip");
    const bool is_built =
        is_unpacked &&
        run_step(self, "the build failed",
                 (const char *[]){"env", name, "sh", "-c", rules->build, NULL}, -1, -1, &log);
    set_text_field(part->record, "build_log", g_strchomp(log.text->str));

    /* The teacher may install what is missing, and the mark must then not stay. */
    if (!is_built &&
        (g_regex_match_simple(NOT_FOUND, text_field(part->record, "build_log"), 0, 0) ||
         g_regex_match_simple(NOT_FOUND, text_field(part->record, "problem"), 0, 0))) {
        flag_for_teacher(
            part, "its build lacks a command, header or library, which may be yours to install");
        make_provisional(part);
    }
    return is_built && (rules->program || find_plugin(self));
}

static bool move_snapshot(sitting *self, const char *const *words, int input, int output)
{
    g_auto(transcript) log = new_log(self);
    if (run_step(self, "its files could not be kept for the remaining cases", words, input, output,
                 &log))
        return true;
    flag_for_teacher(self->part,
                     "its files could not be kept, so hidden or timed cases were not run");
    make_provisional(self->part);
    return false;
}

bool save_snapshot(sitting *self)
{
    return move_snapshot(self,
                         (const char *[]){"tar", "--create", "--file=/dev/fd/3",
                                          "--ignore-failed-read", "--directory=..", WORK_FOLDER,
                                          HOME_FOLDER, NULL},
                         -1, self->part->snapshot);
}

bool restore_snapshot(sitting *self)
{
    return move_snapshot(self,
                         (const char *[]){"tar", "--extract", "--file=-", "--directory=..", NULL},
                         self->part->snapshot, -1);
}
