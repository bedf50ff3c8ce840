/* Fields are let through by name, so that a new one stays the teacher's until it is listed here. */
#include "views.h"

#include "grade/rubric.h"

static json_t *copy_fields(const json_t *from, const char *const *keys)
{
    json_t *copy = json_object();
    for (; *keys; keys++)
        json_object_set(copy, *keys, json_object_get(from, *keys));
    return copy;
}
#define COPY_FIELDS(from, ...) copy_fields(from, (const char *[]){__VA_ARGS__, NULL})

static json_t *group_view(const json_t *group)
{
    json_t *view = COPY_FIELDS(group, "name", "check", "hidden", "score", "max_score", "passed",
                               "planned", "note");
    if (!json_is_false(json_object_get(group, "hidden")))
        return view;
    json_object_update_new(view, COPY_FIELDS(group, "cases", "against", "ratio"));
    if (strcmp(text_field(group, "check"), group_kind_names[SPEED_GROUP]) != 0)
        return view;

    /* A timed case's input is secret, and a failure's message would give its answer. */
    json_t *cases = json_array();
    FOR_EACH_IN (group, "cases", record) {
        json_t *shown = COPY_FIELDS(record, "id", "status");
        if (is_failure(record_status(record)))
            set_text_field(shown, "message",
                           "its input is secret; `classay check` runs it on others");
        json_array_append_new(cases, shown);
    }
    json_object_set_new(view, "cases", cases);
    return view;
}

json_t *student_view(const json_t *mark)
{
    json_t *view =
        COPY_FIELDS(mark, "submission", "task", "device", "score", "max_score", "problem");
    json_t *parts = json_array();
    json_object_set_new(view, "parts", parts);
    FOR_EACH_IN (mark, "parts", part) {
        json_t *groups = json_array();
        FOR_EACH_IN (part, "groups", group)
            json_array_append_new(groups, group_view(group));
        json_t *shown = COPY_FIELDS(part, "name", "score", "max_score", "launches", "problem",
                                    "cause", "build_log");
        json_object_set_new(shown, "groups", groups);
        json_array_append_new(parts, shown);
    }
    return view;
}
