/* What the commands share: options, errors and the choice of device. */
#ifndef CLASSAY_CLI_H
#define CLASSAY_CLI_H

#include <classay/classay.h>

#include <glib.h>

enum { EXIT_FAILED = 1, EXIT_NOT_RUN = 2 };

/* A command gets the arguments from its own name on. */
typedef int command_function(char **arguments);
command_function bench_command, check_command, devices_command, dot_command, equihash_command,
    grade_command, heat_command, reduce_command, report_command;

typedef struct {
    const char *name;
    command_function *run;
    const char *summary;
} command;

/* Runs the command that arguments[1] names, from a list that ends in a NULL name. */
int dispatch(const char *prefix, const command *commands, char **arguments);

/* These print a message and return the exit status. */
G_GNUC_PRINTF(2, 3) int complain(int exit_status, const char *format, ...);
int exit_status_of(classay_status status, const classay_error *error);

/* Turns a success into a failure if the standard output could not be written. */
int after_flushing(int exit_status);

typedef struct {
    const char *name, *operands, *summary;
    unsigned least_operands, most_operands;
    const GOptionEntry *options;
} usage;

/* Returns the operands, for g_strfreev, or NULL after complaining. --help ends the program. */
char **parse_arguments(const usage *rules, char **arguments);

void free_option_values(const GOptionEntry *options);

/* Values are taken as bytes, whatever the locale, and must be freed. */
#define TEXT_OPTION(name, place, help, placeholder)                 \
    {                                                               \
        name, 0, 0, G_OPTION_ARG_FILENAME, place, help, placeholder \
    }
#define FLAG_OPTION(name, place, help)                   \
    {                                                    \
        name, 0, 0, G_OPTION_ARG_NONE, place, help, NULL \
    }
#define DEVICE_OPTION(place)                                                                   \
    TEXT_OPTION(                                                                               \
        "device", place,                                                                       \
        "ref, gpu, cpu, an index or part of a name (default: $CLASSAY_DEVICE, else the best)", \
        "DEVICE")
#define END_OF_OPTIONS                  \
    {                                   \
        NULL, 0, 0, 0, NULL, NULL, NULL \
    }

/* These leave the value alone if `text` is NULL, and complain if it is bad. */
bool parse_count(const char *name, const char *text, uint64_t least, uint64_t most,
                 uint64_t *value);
bool parse_choice(const char *name, const char *text, const char *const *names, unsigned *value);
bool parse_shard(const char *text, uint64_t *shard, uint64_t *shards);
bool parse_time_scale(const char *text, double *scale);

/* The folder of the worker and the shipped subjects, for g_free. It is found from this program's
 * own, so an installation can be moved. */
char *find_tools(void);

typedef struct {
    bool is_oracle;
    classay_device device;
    size_t index;
} chosen_device;

classay_status choose_device(const char *choice, chosen_device *chosen, classay_error *error);

/* Gives a NULL handle for the oracles. */
classay_status open_device(const char *choice, classay_handle **handle, classay_error *error);

#endif
