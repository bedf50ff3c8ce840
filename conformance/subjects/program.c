/* A program with the coursework's `step_world DT STEPS BINARY` command line as a subject. The
 * variant is its shell command. A case that this machine cannot give it is skipped. */
#include <classay/plugin.h>

#include "../file_size_limit.h"
#include "../heat/hpce_device.h"
#include "../heat/step_command.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

typedef struct {
    char *command;
    char **environment;
} program;

/* Only a first word that the shell takes as it stands can be looked up. */
static classay_status check_exists(const char *command, classay_error *error)
{
    command += strspn(command, " ");
    g_autofree char *word = g_strndup(command, strcspn(command, " "));
    if (word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-")])
        return CLASSAY_OK;
    g_autofree char *lookup = g_strdup_printf("/bin/sh -c 'command -v -- \"%s\" >/dev/null'", word);
    int outcome = 0;
    if (g_spawn_command_line_sync(lookup, NULL, NULL, &outcome, NULL) && outcome != 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "there is no program \"%s\"", word);
    return CLASSAY_OK;
}

static classay_status open_program(cl_command_queue queue, const char *command, void **state,
                                   classay_error *error)
{
    classay_status status = check_exists(command, error);
    cl_device_id id = NULL;
    classay_device device;
    if (status == CLASSAY_OK && queue) {
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
        status = classay_describe_device(id, &device, error);
    }
    if (status != CLASSAY_OK)
        return status;
    survive_file_size_limit();
    program *self = *state = g_new(program, 1);
    *self = (program){g_strdup(command),
                      id ? hpce_select_device(g_get_environ(), &device) : g_get_environ()};
    return CLASSAY_OK;
}

static void close_program(void *state)
{
    program *self = state;
    g_free(self->command);
    g_strfreev(self->environment);
    g_free(self);
}

static classay_status run(const program *self, const classay_heat_problem *problem, FILE *input,
                          FILE *output, classay_error *error)
{
    g_autofree char *line = step_world_line(self->command, problem->dt, problem->steps, true);
    const char *const arguments[] = {"/bin/sh", "-c", line, NULL};
    g_autoptr(GError) failure = NULL;
    GPid child;
    if (!g_spawn_async_with_pipes_and_fds(NULL, arguments, (const char *const *)self->environment,
                                          G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, fileno(input),
                                          fileno(output), -1, NULL, NULL, 0, &child, NULL, NULL,
                                          NULL, &failure))
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "%s", failure->message);
    int outcome = 0;
    waitpid(child, &outcome, 0);

    /* The program's crash becomes the worker's, which is how the runner tells one. */
    const int code = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 128 + WTERMSIG(outcome);
    if (code > 128 && code < 128 + SIGRTMIN && signal(code - 128, SIG_DFL) != SIG_ERR)
        raise(code - 128);
    if (code != 0)
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "the program exited with status %d", code);
    return CLASSAY_OK;
}

/* A right output is as long as the input. */
static bool has_room_for_output(FILE *input, FILE *output)
{
    struct stat given;
    return fstat(fileno(input), &given) == 0 &&
           posix_fallocate(fileno(output), 0, given.st_size) == 0;
}

static classay_status heat_host(void *state, const classay_heat_problem *problem,
                                const uint8_t *kinds, float *temperatures, classay_error *error)
{
    g_autofree uint8_t *own_kinds = g_memdup2(kinds, (size_t)problem->width * problem->height);
    const classay_world world = {problem->width, problem->height, problem->alpha, own_kinds,
                                 temperatures};
    g_autoptr(temporary_file) input = NULL;
    g_autoptr(temporary_file) output = NULL;
    classay_error reason;
    if (write_temporary_world(&world, true, &input, &reason) != CLASSAY_OK ||
        temporary_file_open(&output, &reason) != CLASSAY_OK)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "no temporary files in %s: %s",
                            g_get_tmp_dir(), reason.message);

    classay_status status = run(state, problem, input, output, error);
    if (status == CLASSAY_OK)
        status = read_stepped_world(output, true, &world, temperatures, error);
    if (status != CLASSAY_OK && !has_room_for_output(input, output))
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "%s has no room for the program's output",
                            g_get_tmp_dir());
    return status;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "program",
    .open = open_program,
    .close = close_program,
    .heat_host = heat_host,
};
