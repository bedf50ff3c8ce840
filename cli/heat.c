/* The three tools of the coursework, with their arguments and their lines on stderr. */
#include "heat.h"

#include "files.h"
#include "heat/world_png.h"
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

static int step_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *variant = NULL;
    const GOptionEntry options[] = {DEVICE_OPTION(&device),
                                    TEXT_OPTION("variant", &variant,
                                                "The library's settings, such as heat.form=packed",
                                                "TEXT"),
                                    END_OF_OPTIONS};
    g_auto(GStrv) operands = parse_arguments(
        &(usage){
            "classay heat step", "[DT [STEPS [BINARY]]]",
            "Steps the world on stdin to stdout. The defaults are 0.1, 1 and 0 (text).\n"
            "Without --device or $CLASSAY_DEVICE, $HPCE_SELECT_PLATFORM and $HPCE_SELECT_DEVICE\n"
            "choose the device. Without those, a small job runs on the oracle.",
            .most_operands = 3, .options = options},
        arguments);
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
        status = step_world(&(step_options){device, variant, dt, (uint32_t)steps}, &world, &error);
    if (status == CLASSAY_OK)
        status = classay_world_write(stdout, &world, binary, &error);
    classay_world_free(&world);
    return exit_status_of(status, &error);
}

static int render_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_auto(GStrv) operands =
        parse_tool((usage){"classay heat render", "[FILE.bmp | FILE.png]",
                           "Draws the world on stdin. The default is a bitmap, to stdout.",
                           .most_operands = 1},
                   arguments, &device);
    if (!operands)
        return EXIT_NOT_RUN;
    const char *path = operands[0] ? operands[0] : "-";
    const bool is_png = g_regex_match_simple("\\.png$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);

    classay_error error;
    classay_world world;
    output_file picture = {0};
    classay_status status = load_world(&world, &error);
    if (status == CLASSAY_OK) {
        fprintf(stderr, "Rendering to %s\n", path);
        status = check_not_an_input(path, "/dev/stdin", &error);
    }
    if (status == CLASSAY_OK)
        status = output_open(&picture, path, &error);
    if (status == CLASSAY_OK)
        status =
            (is_png ? write_world_png : classay_world_write_bitmap)(picture.stream, &world, &error);
    if (status == CLASSAY_OK)
        status = output_publish(&picture, &error);
    output_clear(&picture);
    classay_world_free(&world);
    return exit_status_of(status, &error);
}

static const command tools[] = {
    {"make", make_command, "write the stock world"},
    {"step", step_command, "step a world"},
    {"render", render_command, "draw a world as a bitmap or a PNG"},
    {NULL, NULL, NULL},
};

int heat_command(char **arguments)
{
    return dispatch("classay heat", tools, arguments);
}

command_function *coursework_tool(const char *program)
{
    g_autofree char *name = g_path_get_basename(program);
    const command *tool = tools;
    while (tool->name && !(g_str_has_prefix(name, tool->name) &&
                           strcmp(name + strlen(tool->name), "_world") == 0))
        tool++;
    return tool->run;
}
