#include "cli.h"

#include "driver_cache.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

int complain(int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = printable(message);
    fprintf(stderr, "classay: %s\n", safe);
    return exit_status;
}

int exit_status_of(classay_status status, const classay_error *error)
{
    if (status == CLASSAY_OK)
        return EXIT_SUCCESS;
    const bool is_about_a_file = status == CLASSAY_BAD_FILE || status == CLASSAY_IO_ERROR;
    return complain(is_about_a_file ? EXIT_FAILED : EXIT_NOT_RUN, "%s", error->message);
}

int after_flushing(int exit_status)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && exit_status == EXIT_SUCCESS)
        return complain(EXIT_FAILED, "cannot write the standard output: %s", g_strerror(errno));
    return exit_status;
}

int dispatch(const char *prefix, const command *commands, char **arguments)
{
    const char *name = arguments[1];
    for (const command *row = commands; name && row->name; row++)
        if (strcmp(name, row->name) == 0)
            return row->run(arguments + 1);

    const bool wants_help =
        name && g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name);
    if (name && !wants_help)
        complain(EXIT_NOT_RUN, "\"%s\" is not a command%s", name,
                 *name == '-' ? "; options go after the command" : "");
    FILE *file = wants_help ? stdout : stderr;
    fprintf(file, "Usage: %s COMMAND [--help]\n\n", prefix);
    for (const command *row = commands; row->name; row++)
        fprintf(file, "  %-9s %s\n", row->name, row->summary);
    return wants_help ? EXIT_SUCCESS : EXIT_NOT_RUN;
}

/* A negative number is an operand, so unknown options are told apart here and not by GLib. */
static bool keep_operands(GPtrArray *operands, char **rest, const usage *rules)
{
    bool has_options = true;
    for (; *rest; rest++) {
        const char *word = *rest;
        if (has_options && strcmp(word, "--") == 0)
            has_options = false;
        else if (has_options && word[0] == '-' && word[1] && !strchr("0123456789.", word[1]))
            return !complain(EXIT_NOT_RUN, "%s has no option %s; see --help", rules->name, word);
        else if (operands->len == rules->most_operands)
            return !complain(EXIT_NOT_RUN, "the argument \"%s\" is one too many; usage: %s %s",
                             word, rules->name, rules->operands);
        else
            g_ptr_array_add(operands, g_strdup(word));
    }
    return operands->len >= rules->least_operands ||
           !complain(EXIT_NOT_RUN, "an argument is missing; usage: %s %s", rules->name,
                     rules->operands);
}

/* GLib would keep only an option's last value, and take the next option for a missing one. */
static bool has_one_value_each(const GOptionEntry *options, char **arguments)
{
    for (; options && options->long_name; options++) {
        g_autofree char *name = g_strconcat("--", options->long_name, NULL);
        unsigned uses = 0;
        for (char **word = arguments; *word && options->arg != G_OPTION_ARG_NONE; word++) {
            uses += g_str_has_prefix(*word, name) && strcspn(*word, "=") == strlen(name);
            if (strcmp(*word, name) == 0 && word[1] && g_str_has_prefix(word[1], "--"))
                return !complain(EXIT_NOT_RUN, "%s needs a value before %s", name, word[1]);
        }
        if (uses > 1)
            return !complain(EXIT_NOT_RUN, "%s can be given only once", name);
    }
    return true;
}

static char **parse_or_help(const usage *rules, char **arguments, bool *has_helped)
{
    if (!has_one_value_each(rules->options, arguments))
        return NULL;
    g_set_prgname(rules->name);
    g_autoptr(GOptionContext) context = g_option_context_new(rules->operands);
    g_option_context_set_summary(context, rules->summary);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    gboolean wants_help = FALSE;
    const GOptionEntry help[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL}, END_OF_OPTIONS};
    g_option_context_set_help_enabled(context, FALSE); /* GLib's own would ignore a failed write */
    g_option_context_add_main_entries(context, help, NULL);
    if (rules->options)
        g_option_context_add_main_entries(context, rules->options, NULL);

    g_auto(GStrv) rest = g_strdupv(arguments);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &rest, &failure)) {
        complain(EXIT_NOT_RUN, "%s", failure->message);
        return NULL;
    }
    if (wants_help) {
        g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
        fputs(text, stdout);
        *has_helped = true;
        return NULL;
    }
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    if (!keep_operands(operands, rest + 1, rules))
        return NULL;
    g_ptr_array_add(operands, NULL);
    return (char **)g_ptr_array_steal(operands, NULL);
}

char **parse_arguments(const usage *rules, char **arguments)
{
    bool has_helped = false;
    char **operands = parse_or_help(rules, arguments, &has_helped);
    if (has_helped)
        exit(after_flushing(EXIT_SUCCESS));
    return operands;
}

void free_option_values(const GOptionEntry *options)
{
    for (; options->long_name; options++)
        if (options->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)options->arg_data);
}

bool parse_count(const char *name, const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    return !text ||
           g_ascii_string_to_unsigned(text + (*text == '+'), 10, least, most, value, NULL) ||
           !complain(EXIT_NOT_RUN,
                     "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", name,
                     least, most, text);
}

bool parse_choice(const char *name, const char *text, const char *const *names, unsigned *value)
{
    if (!text)
        return true;
    *value = index_of_name(text, names);
    if (names[*value])
        return true;
    g_autofree char *choices = list_names(names);
    return !complain(EXIT_NOT_RUN, "%s must be one of%s, not \"%s\"", name, choices, text);
}

bool parse_shard(const char *text, uint64_t *shard, uint64_t *shards)
{
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "/", 0);
    if (g_strv_length(parts) != 2)
        return !complain(EXIT_NOT_RUN, "--shard must be I/N, such as 1/4, not \"%s\"", text);
    return parse_count("the N of --shard I/N", parts[1], 1, UINT_MAX, shards) &&
           parse_count("the I of --shard I/N", parts[0], 1, *shards, shard);
}

bool parse_time_scale(const char *text, double *scale)
{
    char *end = NULL;
    if (text)
        *scale = g_ascii_strtod(text, &end);
    return !text || (!*end && *scale > 0) ||
           !complain(EXIT_NOT_RUN, "--time-scale must be a number above 0");
}

char *find_tools(void)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable ? executable : ".");
    g_autofree char *in_build_tree =
        g_canonicalize_filename("../conformance/classay-worker", folder);
    return g_file_test(in_build_tree, G_FILE_TEST_EXISTS)
               ? g_path_get_dirname(in_build_tree)
               : g_canonicalize_filename(TOOLS_FROM_BIN, folder);
}

classay_status choose_device(const char *choice, chosen_device *chosen, classay_error *error)
{
    if (!choice)
        choice = g_getenv("CLASSAY_DEVICE");
    *chosen = (chosen_device){.is_oracle = g_strcmp0(choice, "ref") == 0};
    if (chosen->is_oracle)
        return CLASSAY_OK;
    classay_device *devices;
    size_t count;
    provide_driver_cache();
    classay_status status = classay_list_devices(&devices, &count, error);
    if (status == CLASSAY_OK)
        status = classay_choose_device(devices, count, choice, &chosen->index, error);
    if (status == CLASSAY_OK)
        chosen->device = devices[chosen->index];
    else
        g_strlcat(error->message,
                  count > 0 ? "; `classay devices` lists them" : ". --device ref needs no OpenCL",
                  sizeof error->message);
    free(devices);
    return status;
}

classay_status open_device(const char *choice, classay_handle **handle, classay_error *error)
{
    *handle = NULL;
    chosen_device chosen;
    const classay_status status = choose_device(choice, &chosen, error);
    return status != CLASSAY_OK || chosen.is_oracle
               ? status
               : classay_open(&chosen.device, NULL, handle, error);
}
