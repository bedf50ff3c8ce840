/* A program with the coursework's `step_world DT STEPS BINARY` command line as a subject. The
 * variant is its shell command. */
#include <classay/plugin.h>

#include "../heat/hpce_device.h"
#include "../heat/step_command.h"

#include <errno.h>
#include <signal.h>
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
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", failure->message);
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

static classay_status take_world(FILE *output, const classay_world *given, classay_error *error)
{
    char start[sizeof "HPCEHeatWorldV0"] = "";
    rewind(output);
    if (fread(start, sizeof start, 1, output) == 1 && memcmp(start, "HPCE", 4) == 0 &&
        g_ascii_isspace(start[sizeof start - 1]))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "the program wrote text, though its third argument asks for binary");
    rewind(output);
    classay_world got;
    classay_status status = classay_world_read(output, &got, error);
    if (status != CLASSAY_OK)
        return status;
    const size_t cells = (size_t)given->width * given->height;
    if (got.width != given->width || got.height != given->height)
        status = CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "the world went from %u x %u to %u x %u",
                              given->width, given->height, got.width, got.height);
    else if (got.alpha != given->alpha ||
             (cells > 0 && memcmp(got.kinds, given->kinds, cells) != 0))
        status = CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "the world's alpha or kinds changed");
    else
        memcpy(given->temperatures, got.temperatures, cells * sizeof(float));
    classay_world_free(&got);
    return status;
}

static classay_status heat_host(void *state, const classay_heat_problem *problem,
                                const uint8_t *kinds, float *temperatures, classay_error *error)
{
    const classay_world world = {problem->width, problem->height, problem->alpha,
                                 g_memdup2(kinds, (size_t)problem->width * problem->height),
                                 temperatures};
    FILE *input = tmpfile();
    FILE *output = tmpfile();
    classay_status status =
        input && output
            ? classay_world_write(input, &world, true, error)
            : CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "no temporary file: %s", g_strerror(errno));
    if (status == CLASSAY_OK) {
        rewind(input);
        status = run(state, problem, input, output, error);
    }
    if (status == CLASSAY_OK)
        status = take_world(output, &world, error);
    g_clear_pointer(&input, fclose);
    g_clear_pointer(&output, fclose);
    g_free(world.kinds);
    return status;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "program",
    .open = open_program,
    .close = close_program,
    .heat_host = heat_host,
};
