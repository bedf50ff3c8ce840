/* The three tools of the coursework, with their arguments and their lines on stderr. */
#include "cli.h"

#include "files.h"
#include "text.h"

#include <inttypes.h>

static bool parse_real(const char *name, const char *text, float *value)
{
    return !text || read_finite_float(text, value) ||
           !complain(EXIT_NOT_RUN, "%s must be a finite number such as 0.1, not \"%s\"", name,
                     text);
}

static const char *operand(char **operands, unsigned i)
{
    return i < g_strv_length(operands) ? operands[i] : NULL;
}

/* Every tool takes --device, so that one set of options serves a whole pipeline. */
static char **parse_tool(usage rules, char **arguments, char **device)
{
    const GOptionEntry options[] = {DEVICE_OPTION(device), END_OF_OPTIONS};
    rules.options = options;
    return parse_arguments(&rules, arguments);
}

static classay_status load_world(classay_world *world, classay_error *error)
{
    const classay_status status = classay_world_read(stdin, world, error);
    if (status == CLASSAY_OK)
        fprintf(stderr, "Loaded world with w=%" PRIu32 ", h=%" PRIu32 "\n", world->width,
                world->height);
    return status;
}

static int make_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_auto(GStrv) operands = parse_tool(
        (usage){"classay heat make", "[SIDE [ALPHA [BINARY]]]",
                "Writes the stock world to stdout. The defaults are 128, 0.1 and 0 (text).",
                .most_operands = 3},
        arguments, &device);
    uint64_t side = 128;
    float alpha = 0.1F;
    uint64_t binary = 0;
    if (!operands || !parse_count("the side", operand(operands, 0), 3, 1 << 15, &side) ||
        !parse_real("alpha", operand(operands, 1), &alpha) ||
        !parse_count("binary", operand(operands, 2), 0, INT32_MAX, &binary))
        return EXIT_NOT_RUN;

    classay_error error;
    classay_world world;
    classay_status status = classay_world_make((uint32_t)side, alpha, &world, &error);
    if (status == CLASSAY_OK)
        status = classay_world_write(stdout, &world, binary, &error);
    classay_world_free(&world);
    return exit_status_of(status, &error);
}

static classay_status step_world(const char *device, classay_world *world, float dt, uint32_t steps,
                                 classay_error *error)
{
    const classay_heat_problem problem = {world->width, world->height, world->alpha, dt, steps};
    if (classay_heat_check(&problem, world->kinds, error) != CLASSAY_OK)
        return CLASSAY_BAD_FILE;
    fprintf(stderr, "Stepping by dt=%g for n=%" PRIu32 "\n", (double)dt, steps);
    classay_handle *handle;
    classay_status status = open_device(device, &handle, error);
    if (handle)
        status = classay_heat_host(handle, &problem, world->kinds, world->temperatures, error);
    else if (status == CLASSAY_OK)
        status = classay_ref_heat(&problem, world->kinds, world->temperatures, error);
    classay_destroy(handle);
    return status;
}

static int step_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_auto(GStrv) operands = parse_tool(
        (usage){"classay heat step", "[DT [STEPS [BINARY]]]",
                "Steps the world on stdin to stdout. The defaults are 0.1, 1 and 0 (text).",
                .most_operands = 3},
        arguments, &device);
    float dt = 0.1F;
    uint64_t steps = 1;
    uint64_t binary = 0;
    if (!operands || !parse_real("dt", operand(operands, 0), &dt) ||
        !parse_count("steps", operand(operands, 1), 0, UINT32_MAX, &steps) ||
        !parse_count("binary", operand(operands, 2), 0, INT32_MAX, &binary))
        return EXIT_NOT_RUN;

    classay_error error;
    classay_world world;
    classay_status status = load_world(&world, &error);
    if (status == CLASSAY_OK)
        status = step_world(device, &world, dt, (uint32_t)steps, &error);
    if (status == CLASSAY_OK)
        status = classay_world_write(stdout, &world, binary, &error);
    classay_world_free(&world);
    return exit_status_of(status, &error);
}

static int render_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_auto(GStrv) operands =
        parse_tool((usage){"classay heat render", "[FILE.bmp]",
                           "Draws the world on stdin as a bitmap. The default file is - (stdout).",
                           .most_operands = 1},
                   arguments, &device);
    if (!operands)
        return EXIT_NOT_RUN;
    const char *path = operands[0] ? operands[0] : "-";

    classay_error error;
    classay_world world;
    output_file bitmap = {0};
    classay_status status = load_world(&world, &error);
    if (status == CLASSAY_OK) {
        fprintf(stderr, "Rendering to %s\n", path);
        status = check_not_an_input(path, "/dev/stdin", &error);
    }
    if (status == CLASSAY_OK)
        status = output_open(&bitmap, path, &error);
    if (status == CLASSAY_OK)
        status = classay_world_write_bitmap(bitmap.stream, &world, &error);
    if (status == CLASSAY_OK)
        status = output_publish(&bitmap, &error);
    output_clear(&bitmap);
    classay_world_free(&world);
    return exit_status_of(status, &error);
}

int heat_command(char **arguments)
{
    static const command tools[] = {
        {"make", make_command, "write the stock world"},
        {"step", step_command, "step a world"},
        {"render", render_command, "draw a world as a bitmap"},
        {NULL, NULL, NULL},
    };
    return dispatch("classay heat", tools, arguments);
}
