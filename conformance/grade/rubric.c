#include "rubric.h"

#include "algorithm.h"
#include "files.h"

enum { MOST_RUBRIC_BYTES = 1 << 16, MOST_MIB = 1 << 24 };
#define MOST_SECONDS 86400.0

#define USUAL_BUILD "if [ -e makefile ] || [ -e Makefile ]; then make; fi"

const char *const group_kind_names[] = {"output", "races", "speed", NULL};
static const char *const no_or_yes[] = {"no", "yes", NULL};

static char **split_words(const char *text)
{
    return g_regex_split_simple("[ \t]+", text, 0, 0);
}

static bool is_of_kind(const section *candidate, const char *kind)
{
    return g_ascii_strcasecmp(candidate->kind, kind) == 0;
}

/* `part` comes with the settings that stand above the first heading. */
static rubric_part read_part(section *from, rubric_part part, const rubric_options *options)
{
    g_autoptr(GString) build = g_string_new(NULL);
    const setting *first = section_next(from, "build", NULL);
    for (const setting *line = first; line; line = section_next(from, "build", line))
        g_string_append_printf(build, "%s\n", line->value);
    part.build = g_strdup(options->build ? options->build : first ? build->str : part.build);

    const setting *program = section_only(from, "program");
    const setting *plugin = section_only(from, "plugin");
    if (program && plugin)
        settings_refuse(from->file, plugin->line, "there is a program already, in line %u",
                        program->line);
    if (program && !algorithms[options->algorithm]->takes_programs)
        settings_refuse(from->file, program->line, "this task takes no program");
    if (options->program || options->plugin) {
        part.program = options->program;
        part.plugin = options->plugin;
    } else if (program || plugin) {
        part.program = program ? program->value : NULL;
        part.plugin = plugin ? plugin->value : NULL;
    }
    part.needs_kernels = section_choice(
        from, "kernels", (const char *[]){"optional", "required", NULL}, part.needs_kernels);
    part.name = from->name;
    return part;
}

static void read_limits(rubric *self, section *top)
{
    self->case_seconds = section_real(top, "case-seconds", 8, 0.1, MOST_SECONDS);
    self->build_seconds = section_real(top, "build-seconds", 40, 0.1, MOST_SECONDS);
    self->total_seconds = section_real(top, "total-seconds", 400, 0.1, MOST_SECONDS);
    self->overruns = section_count(top, "overruns", 5, 1000000);
    self->limits.memory_mib = section_count(top, "memory-mib", 2048, MOST_MIB);
    self->limits.disk_mib = section_count(top, "disk-mib", 256, MOST_MIB);
    self->limits.output_mib = section_count(top, "output-mib", 16, MOST_MIB);
    self->limits.processes = section_count(top, "processes", 128, 1000000);
}

static void read_parts(rubric *self, const rubric_options *options)
{
    section *top = self->file.sections->pdata[0];
    const char *task = algorithms[options->algorithm]->name;
    const setting *named = section_only(top, "task");
    if (named && g_ascii_strcasecmp(named->value, task) != 0)
        settings_refuse(&self->file, named->line, "the rubric is for %.40s, and --task says %s",
                        named->value, task);
    const rubric_part usual =
        read_part(top, (rubric_part){.build = (char[]){USUAL_BUILD}, .plugin = "*.so"}, options);
    read_limits(self, top);
    section_finish(top);

    for (guint i = 1; i < self->file.sections->len; i++) {
        section *from = self->file.sections->pdata[i];
        if (!is_of_kind(from, "part"))
            continue;
        if (strchr(from->name, ' '))
            settings_refuse(&self->file, from->line, "a part's name is one word");
        const rubric_part part = read_part(from, usual, options);
        g_array_append_val(self->parts, part);
        section_finish(from);
    }
    if (self->parts->len == 0)
        g_array_append_val(self->parts, usual);
    else
        g_free(usual.build);
}

static void read_group_parts(const rubric *self, section *from, rubric_group *group)
{
    const setting *line = section_only(from, "parts");
    group->parts = line ? split_words(line->value) : NULL;
    for (char **name = group->parts; name && *name; name++) {
        bool is_known = false;
        for (size_t i = 0; i < self->parts->len; i++)
            is_known = is_known || strcmp(rubric_part_at(self, i)->name, *name) == 0;
        if (!is_known)
            settings_refuse(from->file, line->line, "there is no [part %.40s]", *name);
    }
}

static void read_speed(section *from, rubric_group *group)
{
    const setting *against = section_only(from, "against");
    const setting *ratios = section_only(from, "ratios");
    if (!against || !ratios) {
        settings_refuse(from->file, from->line, "a speed group needs `against` and `ratios`");
        return;
    }
    group->against = against->value;
    g_auto(GStrv) words = split_words(ratios->value);
    for (char **word = words; *word; word++) {
        const double ratio = setting_real(from, ratios, *word, 1e-6, 1e6);
        g_array_append_val(group->ratios, ratio);
    }
}

static rubric_group read_group(const rubric *self, section *from, const rubric_options *options)
{
    rubric_group group = {.name = from->name,
                          .line = from->line,
                          .ids = g_ptr_array_new_with_free_func(g_free),
                          .ratios = g_array_new(FALSE, FALSE, sizeof(double))};
    group.marks = section_real(from, "marks", -1, 0, 1e6);
    group.is_hidden = section_choice(from, "hidden", no_or_yes, false);
    group.kind = section_choice(from, "check", group_kind_names, OUTPUT_GROUP);
    group.case_seconds = section_real(from, "case-seconds", self->case_seconds, 0.1, MOST_SECONDS);
    if (group.kind == SPEED_GROUP)
        read_speed(from, &group);
    else
        group.needs_all = section_choice(from, "credit", (const char *[]){"each", "all", NULL}, 0);
    read_group_parts(self, from, &group);

    bool is_for_programs = false;
    for (size_t i = 0; i < self->parts->len; i++)
        is_for_programs |=
            group_applies(&group, rubric_part_at(self, i)) && rubric_part_at(self, i)->program;
    read_group_cases(from, options, is_for_programs, &group);
    section_finish(from);
    if (group.marks < 0 || group.ids->len == 0)
        settings_refuse(from->file, from->line, "this group has no `%s`",
                        group.marks < 0 ? "marks" : "cases");
    return group;
}

static void clear_group(void *stored)
{
    rubric_group *group = stored;
    g_ptr_array_unref(group->ids);
    g_array_unref(group->ratios);
    g_strfreev(group->parts);
}

static void check_headings(settings_file *file)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 1; i < file->sections->len; i++) {
        const section *next = file->sections->pdata[i];
        if (!*next->name || !(is_of_kind(next, "group") || is_of_kind(next, "part")))
            settings_refuse(file, next->line, "a heading is [group NAME] or [part NAME]");
        if (!g_hash_table_add(seen, g_strdup_printf("%d%s", is_of_kind(next, "part"), next->name)))
            settings_refuse(file, next->line, "there is a %s \"%s\" already", next->kind,
                            next->name);
    }
}

/* Kernels and correctness are shown by output groups, so no part can do without one. */
static void check_parts_have_groups(rubric *self, bool is_visible_only)
{
    for (size_t i = 0; i < self->parts->len; i++) {
        const rubric_part *part = rubric_part_at(self, i);
        bool has_group = false;
        for (size_t j = 0; j < self->groups->len; j++)
            has_group |= rubric_group_at(self, j)->kind == OUTPUT_GROUP &&
                         group_applies(rubric_group_at(self, j), part);
        if (!has_group)
            settings_refuse(&self->file, 1, "no %s[group] checks the output%s%s",
                            is_visible_only ? "visible " : "", *part->name ? " of part " : "",
                            part->name);
    }
}

static void read_rubric(rubric *self, const rubric_options *options)
{
    check_headings(&self->file);
    read_parts(self, options);
    for (guint i = 0; i < self->file.sections->len; i++) {
        section *from = self->file.sections->pdata[i];
        if (is_of_kind(from, "group") && self->file.error.status == CLASSAY_OK) {
            rubric_group group = read_group(self, from, options);
            if (group.is_hidden && options->is_visible_only) {
                clear_group(&group);
                continue;
            }
            g_array_append_val(self->groups, group);
        }
        section_append(from, self->plain);
    }
    check_parts_have_groups(self, options->is_visible_only);
}

static classay_status read_shipped(const char *shipped, const char *name, char **text,
                                   classay_error *error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.txt", shipped, name);
    return read_text_file(path, text, error);
}

/* The starter rubric is the task's default with more settings on top. */
static classay_status read_chosen(const char *choice, const char *shipped, const char *task,
                                  char **text, classay_error *error)
{
    if (!choice || strcmp(choice, "hpce") == 0)
        return read_shipped(shipped, choice ? choice : task, text, error);
    if (strcmp(choice, "starter") != 0)
        return read_text_up_to(MOST_RUBRIC_BYTES, choice, text, error);
    g_autofree char *top = NULL;
    g_autofree char *rest = NULL;
    classay_status status = read_shipped(shipped, choice, &top, error);
    if (status == CLASSAY_OK)
        status = read_shipped(shipped, task, &rest, error);
    *text = g_strconcat(top, "\n", rest, NULL);
    return status;
}

static void clear_part(void *stored)
{
    g_free(((rubric_part *)stored)->build);
}

classay_status rubric_load(rubric *self, const char *choice, const char *shipped,
                           const rubric_options *options, classay_error *error)
{
    *self = (rubric){.parts = g_array_new(FALSE, FALSE, sizeof(rubric_part)),
                     .groups = g_array_new(FALSE, FALSE, sizeof(rubric_group)),
                     .plain = g_string_new(NULL)};
    g_array_set_clear_func(self->parts, clear_part);
    g_array_set_clear_func(self->groups, clear_group);
    const char *task = algorithms[options->algorithm]->name;
    if (read_chosen(choice, shipped, task, &self->text, error) != CLASSAY_OK)
        return CLASSAY_BAD_ARGUMENT;
    settings_parse(&self->file, choice ? choice : task, self->text);
    read_rubric(self, options);
    if (self->file.error.status != CLASSAY_OK)
        *error = self->file.error;
    return self->file.error.status;
}

void rubric_clear(rubric *self)
{
    if (!self->parts)
        return;
    g_array_unref(self->parts);
    g_array_unref(self->groups);
    g_string_free(self->plain, TRUE);
    g_free(self->text);
    settings_clear(&self->file);
}

bool rubric_has(const rubric *self, group_kind kind)
{
    for (size_t i = 0; i < self->groups->len; i++)
        if (rubric_group_at(self, i)->kind == kind)
            return true;
    return false;
}
