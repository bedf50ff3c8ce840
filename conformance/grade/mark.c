#include "marking.h"

#include "gradebook.h"

#include <math.h>

stage stage_of(const rubric_group *group)
{
    return group->kind == SPEED_GROUP ? TIMED_STAGE
           : group->is_hidden         ? HIDDEN_STAGE
                                      : VISIBLE_STAGE;
}

static json_t *new_group(const rubric_group *group)
{
    json_t *record = json_object();
    set_text_field(record, "name", group->name);
    json_t *cases = json_array();
    for (size_t i = 0; i < group->ids->len; i++)
        json_array_append_new(cases, json_pack("{ss ss ss}", "id", group->ids->pdata[i], "status",
                                               status_names[SKIP], "message", "not run"));
    json_object_update_new(record,
                           json_pack("{ss sb sf sf so}", "check", group_kind_names[group->kind],
                                     "hidden", group->is_hidden, "score", 0.0, "max_score",
                                     group->marks, "cases", cases));
    return record;
}

json_t *new_mark(const assignment *task, const submission *work)
{
    json_t *parts = json_array();
    for (size_t i = 0; i < task->rules.parts->len; i++) {
        const rubric_part *part = rubric_part_at(&task->rules, i);
        json_t *groups = json_array();
        for (size_t j = 0; j < task->rules.groups->len; j++)
            if (group_applies(rubric_group_at(&task->rules, j), part))
                json_array_append_new(groups, new_group(rubric_group_at(&task->rules, j)));
        json_t *record = json_pack("{si so}", "launches", 0, "groups", groups);
        set_text_field(record, "name", part->name);
        json_array_append_new(parts, record);
    }
    return json_pack("{si ss ss ss sI ss so sf sf s[] so}", "format_version", GRADES_FORMAT_VERSION,
                     "classay", CLASSAY_VERSION, "submission", work->name, "task", task->task,
                     "seed", (json_int_t)task->run.seed, "assignment", task->digest, "device",
                     device_as_json(task->run.device, task->run.device_index), "score", 0.0,
                     "max_score", 0.0, "flags", "parts", parts);
}

static json_t *find_group(const rubric *rules, const rubric_part *part, const json_t *record,
                          const rubric_group *group)
{
    size_t place = 0;
    for (size_t i = 0; rubric_group_at(rules, i) != group; i++)
        place += group_applies(rubric_group_at(rules, i), part);
    return group_applies(group, part) ? json_array_get(json_object_get(record, "groups"), place)
                                      : NULL;
}

json_t *group_record(const part_marking *part, const rubric_group *group)
{
    return find_group(&part->whole->task->rules, part->rules, part->record, group);
}

void record_verdict(part_marking *part, verdict *result, json_t *record)
{
    /* A program has no way to decline a case, so its skips are all this machine's. */
    if (result->is_declined && !part->rules->program)
        result->status = FAIL;
    if (result->status == SKIP) {
        flag_for_teacher(part, "a case could not be judged, and earned nothing: %s",
                         result->message);
        make_provisional(part);
    }
    count_overruns(part, result->is_overrun);
    set_text_field(record, "status", status_names[result->status]);
    json_object_del(record, "message");
    if (result->status != PASS)
        set_text_field(record, "message", result->message);
}

void flag_for_teacher(const part_marking *part, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *name = part->rules->name;
    json_auto_t *flag = json_sprintf("%s%s%s", name, *name ? ": " : "", text);
    make_printable(flag);
    json_t *flags = json_object_get(part->whole->mark, "flags");
    if (!json_equal(flag, json_array_get(flags, json_array_size(flags) - 1)))
        json_array_append(flags, flag);
}

void make_provisional(const part_marking *part)
{
    json_object_set_new(part->whole->mark, "provisional", json_true());
}

static bool lacks_kernels(const rubric_part *part, const json_t *record)
{
    return part->needs_kernels && !json_is_true(json_object_get(record, "uses_kernels"));
}

bool is_wholly_correct(const rubric_part *part, const json_t *record)
{
    FOR_EACH_IN (record, "groups", group) {
        const status_counts counts = results_count(group);
        if (strcmp(text_field(group, "check"), group_kind_names[SPEED_GROUP]) != 0 &&
            counts.of[PASS] < counts.all)
            return false;
    }
    return !lacks_kernels(part, record);
}

static double share_earned(const rubric_group *group, const json_t *record)
{
    const status_counts counts = results_count(record);
    if (counts.of[PASS] < counts.all && (group->needs_all || group->kind == SPEED_GROUP))
        return 0;
    if (group->kind != SPEED_GROUP)
        return (double)counts.of[PASS] / (double)counts.all;
    double reached = 0;
    for (guint i = 0; i < group->ratios->len; i++)
        reached += real_field(record, "ratio") >= g_array_index(group->ratios, double, i);
    return reached / group->ratios->len;
}

static void add_to(json_t *record, const char *key, double marks)
{
    json_object_set_new(record, key,
                        json_real(round(100 * (real_field(record, key) + marks)) / 100));
}

static void score_part(const rubric *rules, const rubric_part *part, json_t *record)
{
    bool is_forfeit = false;
    for (size_t i = 0; i < rules->groups->len; i++) {
        const rubric_group *group = rubric_group_at(rules, i);
        json_t *found = find_group(rules, part, record, group);
        if (!found)
            continue;
        const double earned = group->marks * share_earned(group, found);
        is_forfeit |= earned > 0 && lacks_kernels(part, record);
        add_to(found, "score", lacks_kernels(part, record) ? 0 : earned);
        add_to(record, "score", real_field(found, "score"));
        add_to(record, "max_score", group->marks);
        json_object_set_new(found, "passed",
                            json_integer((json_int_t)results_count(found).of[PASS]));
        json_object_set_new(found, "planned", json_integer(group->ids->len));
        if (group->kind == SPEED_GROUP && !is_wholly_correct(part, record))
            set_text_field(found, "note", "not timed: speed counts only for correct work");
    }
    if (is_forfeit)
        set_text_field(
            record, "problem",
            json_is_false(json_object_get(record, "uses_kernels"))
                ? "no marks: the answers must come from OpenCL kernels, and they are the "
                  "same when no kernel runs"
                : "no marks: no case that takes any work was passed");
}

void add_scores(const assignment *task, json_t *mark)
{
    json_int_t launches = 0;
    for (size_t i = 0; i < task->rules.parts->len; i++) {
        json_t *record = json_array_get(json_object_get(mark, "parts"), i);
        score_part(&task->rules, rubric_part_at(&task->rules, i), record);
        add_to(mark, "score", real_field(record, "score"));
        add_to(mark, "max_score", real_field(record, "max_score"));
        launches += integer_field(record, "launches") + integer_field(record, "hidden_launches");
    }
    json_object_set_new(mark, "launches", json_integer(launches));
}
