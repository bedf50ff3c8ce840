/* A program with the coursework's `step_world DT STEPS BINARY` command line as a subject. The
 * variant is its shell command. */
#include <classay/plugin.h>

#include <glib.h>

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

static void set_index(const char *variable, const void *const *list, size_t count, const void *item)
{
    for (size_t i = 0; i < count; i++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", i);
        if (list[i] == item)
            g_setenv(variable, digits, TRUE);
    }
}

/* The coursework's programs choose their device by two indices in the environment. */
static classay_status select_device(cl_command_queue queue, classay_error *error)
{
    cl_device_id id = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    classay_device device;
    const classay_status status = classay_describe_device(id, &device, error);
    cl_platform_id platforms[64] = {0};
    cl_device_id devices[256] = {0};
    clGetPlatformIDs(G_N_ELEMENTS(platforms), platforms, NULL);
    clGetDeviceIDs(device.platform, CL_DEVICE_TYPE_ALL, G_N_ELEMENTS(devices), devices, NULL);
    set_index("HPCE_SELECT_PLATFORM", (const void *const *)platforms, G_N_ELEMENTS(platforms),
              device.platform);
    set_index("HPCE_SELECT_DEVICE", (const void *const *)devices, G_N_ELEMENTS(devices), id);
    return status;
}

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
    if (status == CLASSAY_OK && queue)
        status = select_device(queue, error);
    if (status == CLASSAY_OK)
        *state = g_strdup(command);
    return status;
}

static classay_status run(const char *command, const classay_heat_problem *problem, FILE *input,
                          FILE *output, classay_error *error)
{
    g_autofree char *line =
        g_strdup_printf("%s %.9g %u 1", command, (double)problem->dt, problem->steps);
    const char *const arguments[] = {"/bin/sh", "-c", line, NULL};
    g_autoptr(GError) failure = NULL;
    GPid child;
    if (!g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, fileno(input), fileno(output), -1, NULL, NULL, 0,
                                          &child, NULL, NULL, NULL, &failure))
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
    .close = g_free,
    .heat_host = heat_host,
};
