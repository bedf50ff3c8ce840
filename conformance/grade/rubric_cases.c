/* The cases of a rubric's group. One that an honest submission could not pass is refused. */
#include "algorithm.h"
#include "catalogue.h"
#include "rubric.h"

enum { MOST_CASES_IN_A_GROUP = 1000 };

/* Returns 0 if the braces do not pair up, or a pair holds no "|". */
static double count_choices(const char *pattern)
{
    double count = 1;
    for (const char *place = pattern; *(place += strcspn(place, "{}")); place++) {
        const char *close = place + 1 + strcspn(place + 1, "{}");
        if (*place != '{' || *close != '}')
            return 0;
        double choices = 1;
        for (; place < close; place++)
            choices += *place == '|';
        if (choices == 1)
            return 0;
        count *= choices;
    }
    return count;
}

static const char *why_unfit(const char *id, bool is_from_glob, const rubric_options *options,
                             bool is_for_programs, const rubric_group *group)
{
    trial plan;
    trial_plan(&plan, id, options->vectors, NULL);
    if (plan.work.algorithm != options->algorithm)
        return "it is a case of another task";
    if (strchr(id, '@'))
        return "a case in a rubric has no @variant";
    if (is_from_glob &&
        (plan.needed_claims || plan.work.is_batched || plan.work.preferred_form == READ_FORM))
        return "it is about an optional part of a plug-in, which a rubric must name";
    if (plan.has_no_bound)
        return "no error bound holds there, so only bit-exact work could be judged";
    if (is_for_programs && plan.unfit_for_programs)
        return plan.unfit_for_programs;
    if (group->kind == RACE_GROUP &&
        plan.operations > SIMULATED_OPERATIONS_A_SECOND * group->case_seconds)
        return "Oclgrind would not finish it in time; choose a smaller case, or raise case-seconds";
    if (group->kind == SPEED_GROUP && (plan.amount <= 0 || plan.out_of_order))
        return "a timed case needs work to do, and an ordered queue";
    if (group->kind == SPEED_GROUP && is_for_programs && plan.work.heat.steps < 10)
        return "a program is timed against its own first step, so give it at least 10 steps";
    return NULL;
}

static void add_id(rubric_group *group, const char *id)
{
    if (!g_ptr_array_find_with_equal_func(group->ids, id, g_str_equal, NULL))
        g_ptr_array_add(group->ids, g_strdup(id));
}

static void add_case(section *from, unsigned line, const char *id, const rubric_options *options,
                     bool is_for_programs, rubric_group *group)
{
    classay_error error;
    const char *unfit = trial_plan(&(trial){0}, id, options->vectors, &error) != CLASSAY_OK
                            ? error.message
                            : why_unfit(id, false, options, is_for_programs, group);
    if (unfit)
        settings_refuse(from->file, line, "%s: %s", id, unfit);
    else
        add_id(group, id);
}

static void add_matches(section *from, unsigned line, const char *glob,
                        const rubric_options *options, bool is_for_programs, rubric_group *group)
{
    g_autoptr(GPtrArray) ids = NULL;
    const selection wanted = {NULL, options->vectors, QUICK, .globs = (const char *[]){glob, NULL}};
    catalogue_select(&wanted, &ids, NULL);
    size_t fit = 0;
    for (size_t i = 0; i < ids->len; i++) {
        if (why_unfit(ids->pdata[i], true, options, is_for_programs, group))
            continue;
        fit++;
        add_id(group, ids->pdata[i]);
    }
    if (fit == 0)
        settings_refuse(from->file, line, "'%s' matches no case of this task in `check --list`",
                        glob);
}

void read_group_cases(section *from, const rubric_options *options, bool is_for_programs,
                      rubric_group *group)
{
    settings_file *file = from->file;
    for (const setting *line = NULL; (line = section_next(from, "cases", line));) {
        const double count = count_choices(line->value);
        if (count == 0)
            settings_refuse(file, line->line,
                            "the braces do not pair up around choices; write them as {a|b}");
        else if (strpbrk(line->value, " \t") || !*line->value)
            settings_refuse(file, line->line, "a `cases` line holds one pattern, with no spaces");
        else if (group->ids->len + count > MOST_CASES_IN_A_GROUP)
            settings_refuse(file, line->line, "a group has at most %d cases",
                            MOST_CASES_IN_A_GROUP);
        if (file->error.status != CLASSAY_OK)
            continue;
        g_autoptr(GPtrArray) globs = catalogue_expand(line->value);
        for (size_t i = 0; i < globs->len && file->error.status == CLASSAY_OK; i++)
            (strpbrk(globs->pdata[i], "*?") ? add_matches : add_case)(
                from, line->line, globs->pdata[i], options, is_for_programs, group);
    }
}
