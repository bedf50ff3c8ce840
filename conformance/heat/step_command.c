#include "step_command.h"

char *step_world_line(const char *program, float dt, uint32_t steps, bool is_binary)
{
    return g_strdup_printf("%s %.9g %u %d", program, (double)dt, steps, is_binary);
}

float alpha_in_a_file(float alpha)
{
    char digits[32];
    g_snprintf(digits, sizeof digits, "%g", (double)alpha);
    return strtof(digits, NULL);
}

classay_status write_temporary_world(const classay_world *world, bool is_binary,
                                     temporary_file **input, classay_error *error)
{
    classay_status status = temporary_file_open(input, error);
    if (status == CLASSAY_OK)
        status = classay_world_write(*input, world, is_binary, error);
    if (status == CLASSAY_OK)
        rewind(*input);
    return status;
}

static bool holds_text(FILE *output)
{
    char start[sizeof "HPCEHeatWorldV0"] = "";
    rewind(output);
    return fread(start, sizeof start, 1, output) == 1 && memcmp(start, "HPCE", 4) == 0 &&
           g_ascii_isspace(start[sizeof start - 1]);
}

classay_status read_stepped_world(FILE *output, bool is_binary, const classay_world *given,
                                  float *temperatures, classay_error *error)
{
    if (is_binary && holds_text(output))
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
    else if (temperatures)
        memcpy(temperatures, got.temperatures, cells * sizeof(float));
    classay_world_free(&got);
    return status;
}
