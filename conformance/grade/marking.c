#include "marking.h"

#include "speed.h"
#include "temporary_file.h"

#include <sys/file.h>
#include <unistd.h>

static bool has_work(const part_marking *part, stage when)
{
    const rubric *rules = &part->whole->task->rules;
    for (size_t i = 0; i < rules->groups->len; i++)
        if (stage_of(rubric_group_at(rules, i)) == when &&
            group_applies(rubric_group_at(rules, i), part->rules))
            return true;
    return false;
}

static void sit(sitting *self, int archive, bool is_folder)
{
    part_marking *part = self->part;
    if (!(self->when == VISIBLE_STAGE ? build_part(self, archive, is_folder)
                                      : restore_snapshot(self)))
        return;
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *plugin =
        part->plugin ? g_build_filename(self->box.work, part->plugin, NULL) : NULL;
    self->run = run_setup_inside(part->whole->task, &self->box, strings);
    self->run.plugin = plugin;
    self->run.program = part->rules->program;
    if (self->when == VISIBLE_STAGE)
        self->run.seed = VISIBLE_SEED;
    self->box.meter->stops_optimising = part->is_unoptimised;

    if (self->when == TIMED_STAGE)
        time_groups(self);
    else
        run_groups(self);
    if (self->when == VISIBLE_STAGE && !part->cannot_start &&
        (has_work(part, HIDDEN_STAGE) || has_work(part, TIMED_STAGE)))
        part->has_snapshot = save_snapshot(self);
}

static classay_status mark_stage(part_marking *part, stage when, const sandbox_setup *box,
                                 int archive, bool is_folder, classay_error *error)
{
    sitting self = {part, when, .start = seconds_now()};
    sandbox_setup setup = when == TIMED_STAGE ? part->whole->task->box : *box;
    setup.is_for_timing = when == TIMED_STAGE;
    const classay_status status = sandbox_open(&self.box, &setup, error);
    if (status == CLASSAY_OK)
        sit(&self, archive, is_folder);
    if (status == CLASSAY_OK && self.box.is_lost) {
        flag_for_teacher(part, "its sandbox stopped answering");
        make_provisional(part);
    }
    sandbox_clear(&self.box);
    part->whole->seconds_spent += seconds_now() - self.start;
    return status == CLASSAY_OK ? assignment_check_room(part->whole->task, error) : status;
}

classay_status mark_submission(const assignment *task, const sandbox_setup *box,
                               const submission *work, int archive, int turn, json_t *mark,
                               classay_error *error)
{
    marking whole = {.task = task, .mark = mark};
    const size_t count = task->rules.parts->len;
    g_autofree part_marking *parts = g_new(part_marking, count);
    classay_status status = CLASSAY_OK;
    for (size_t i = 0; i < count; i++) {
        parts[i] = (part_marking){&whole, rubric_part_at(&task->rules, i),
                                  json_array_get(json_object_get(mark, "parts"), i), count - 1 - i,
                                  .snapshot = -1};
        if (status == CLASSAY_OK)
            status = memory_file_open("snapshot", &parts[i].snapshot, error);
    }

    for (stage when = 0; when < STAGE_COUNT; when++) {
        for (part_marking *part = parts; part < parts + count && status == CLASSAY_OK; part++) {
            if (when != VISIBLE_STAGE && (!part->has_snapshot || !has_work(part, when)))
                continue;
            if (when == TIMED_STAGE && !is_wholly_correct(part->rules, part->record))
                continue;
            flock(turn, when == TIMED_STAGE ? LOCK_EX : LOCK_SH);
            status = mark_stage(part, when, box, archive, work->is_folder, error);
        }
    }
    for (part_marking *part = parts; part < parts + count; part++) {
        close(part->snapshot);
        g_free(part->plugin);
    }
    return status;
}
