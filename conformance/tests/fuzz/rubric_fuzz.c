#include "algorithm.h"
#include "grade/rubric.h"
#include "parsers.h"

static void check_group(const rubric_group *group, const rubric_options *options)
{
    g_assert_true(group->marks >= 0 && group->case_seconds > 0);
    g_assert_true(group->ids->len >= 1 && group->ids->len <= 1000);
    g_assert_cmpint(group->ratios->len > 0, ==, group->kind == SPEED_GROUP);
    for (size_t i = 0; i < group->ids->len; i++) {
        trial plan;
        g_assert_cmpint(trial_plan(&plan, group->ids->pdata[i], options->vectors, NULL), ==,
                        CLASSAY_OK);
        g_assert_true(plan.work.algorithm == options->algorithm && !plan.has_no_bound);
    }
}

static void describe(const rubric *rules, GString *text)
{
    for (size_t i = 0; i < rules->parts->len; i++) {
        const rubric_part *part = rubric_part_at(rules, i);
        g_assert_true(!part->program != !part->plugin);
        g_string_append_printf(text, "%s: %s: %s\n", part->name, part->build,
                               part->program ? part->program : part->plugin);
    }
    for (size_t i = 0; i < rules->groups->len; i++) {
        const rubric_group *group = rubric_group_at(rules, i);
        g_string_append_printf(text, "%s: %a for %u\n", group->name, group->marks, group->ids->len);
    }
    g_string_append(text, rules->plain->str);
}

/* Students get the visible groups without comments, which must be a rubric that means the same. */
static void check_handout(const char *path, rubric_options options)
{
    options.is_visible_only = true;
    rubric visible;
    if (rubric_load(&visible, path, "", &options, &(classay_error){0}) == CLASSAY_OK) {
        rubric handout;
        classay_error error;
        if (rubric_load(&handout, put_other_file(visible.plain), "", &options, &error) !=
            CLASSAY_OK)
            g_error("the handout is refused: %s", error.message);
        g_autoptr(GString) meant = g_string_new(NULL);
        g_autoptr(GString) read = g_string_new(NULL);
        describe(&visible, meant);
        describe(&handout, read);
        g_assert_cmpstr(read->str, ==, meant->str);
        rubric_clear(&handout);
    }
    rubric_clear(&visible);
}

classay_status fuzz_rubric(const char *path, const GString *bytes, GString *meaning,
                           classay_error *error)
{
    rubric_options options = {.vectors = built_in_vectors()};
    for (unsigned i = 0; i < ALGORITHM_COUNT; i++)
        options.algorithm = strstr(bytes->str, algorithms[i]->name) ? i : options.algorithm;
    rubric rules;
    const classay_status status = rubric_load(&rules, path, "", &options, error);
    if (status == CLASSAY_OK) {
        g_assert_true(rubric_has(&rules, OUTPUT_GROUP));
        for (size_t i = 0; i < rules.groups->len; i++)
            check_group(rubric_group_at(&rules, i), &options);
        describe(&rules, meaning);
        check_handout(path, options);
    }
    rubric_clear(&rules);
    return status;
}
