#include "heat_algorithm.h"
#include "step_command.h"

#include <math.h>

enum {
    STOCK,   /* the coursework's world, cold */
    WARM,    /* its geometry, with random temperatures */
    OPEN,    /* nothing but a wall around random temperatures */
    RANDOM,  /* one cell in five is fixed or an insulator, each with a temperature of its own */
    WRAPPED, /* the same, with conductors in the side columns */
    FAINT,   /* random, with temperatures near and below the least normal number */
    SPECIAL, /* random, with NaNs, negative zeros and temperatures of every magnitude */
    STRIPED, /* wrapped, with cells that nearly always have the kind of the one above */
};
static const char *const world_names[] = {"stock", "warm",    "open",    "random", "wrapped",
                                          "faint", "special", "striped", NULL};

enum { INSTRUCTIONS_AN_UPDATE = 10 }; /* the fewest known to give the oracle's bits */

static bool has_open_sides(unsigned world)
{
    return world == WRAPPED || world == STRIPED;
}

static const char *why_unfit_for_programs(const trial *self)
{
    const float alpha = self->work.heat.alpha;
    return has_open_sides(self->recipe.data) ? "programs are judged on closed worlds"
           : alpha_in_a_file(alpha) != alpha ? "a world file keeps six digits of alpha"
                                             : NULL;
}

void heat_plan(trial *self, case_id *id)
{
    classay_heat_problem *problem = &self->work.heat;
    self->recipe.data = case_name(id, id->flavour, world_names);
    if (self->recipe.data == STOCK || self->recipe.data == WARM) {
        problem->width = problem->height = (uint32_t)case_integer(id, "side", 100, 3, 1 << 15);
    } else {
        problem->width = (uint32_t)case_integer(id, "w", 64, 0, CLASSAY_HEAT_MAX_CELLS);
        problem->height = (uint32_t)case_integer(id, "h", 37, 0, CLASSAY_HEAT_MAX_CELLS);
    }
    classay_error error;
    if (classay_heat_check_size(problem->width, problem->height, &error) != CLASSAY_OK)
        case_id_refuse(id, "%s", error.message);
    problem->steps = (uint32_t)case_integer(id, "steps", 2, 0, UINT32_MAX);
    problem->alpha = case_real(id, "alpha", 0.1F);
    problem->dt = case_real(id, "dt", 3.7F);

    const uint64_t cells = (uint64_t)problem->width * problem->height;
    trial_declare(self, HEAT_KINDS, "kinds", INPUT, cells, 1);
    trial_declare(self, HEAT_BEFORE, "before", INPUT, cells, sizeof(float));
    trial_declare(self, HEAT_AFTER, "after", OUTPUT, cells, sizeof(float));
    self->amount = (double)cells * problem->steps * 1e-9;
    self->demand.bytes_read = 5 * (double)cells;
    self->demand.bytes_written = 4 * (double)cells;
    self->demand.instructions = INSTRUCTIONS_AN_UPDATE * (double)cells * problem->steps;
    /* Work comes in tiles, however thin the world is. */
    self->operations = (problem->width + 128.0) * (problem->height + 32.0) * (problem->steps + 4.0);
    self->oracle_bytes = 16 * (double)cells;
    self->unfit_for_programs = why_unfit_for_programs(self);
    self->has_no_bound = problem->steps > 0 && (self->recipe.data == SPECIAL ||
                                                isinf(heat_bound(problem, 1, (leeway){0})));
}

static float next_temperature(unsigned world, random_source *source)
{
    static const float specials[] = {NAN, -0.0F, 0.0F, 1.0F};
    const float uniform = (float)random_below(source, (1 << 24) + 1) * 0x1p-24F;
    if (world == FAINT)
        return ldexpf(uniform, -118 - (int)random_below(source, 16));
    if (world == SPECIAL && random_below(source, 16) == 0)
        return specials[random_below(source, G_N_ELEMENTS(specials))];
    return world == SPECIAL ? ldexpf(uniform, -(int)random_below(source, 140)) : uniform;
}

static uint8_t next_kind(unsigned world, bool is_outer_row, bool is_side, random_source *source)
{
    const bool is_wall = is_outer_row || (is_side && !has_open_sides(world));
    if (world == OPEN)
        return is_wall ? CLASSAY_INSULATOR : CLASSAY_CONDUCTOR;
    const uint64_t draw = random_below(source, is_wall ? 2 : 10);
    return draw == 0 ? CLASSAY_INSULATOR : draw == 1 ? CLASSAY_FIXED : CLASSAY_CONDUCTOR;
}

/* Every so many rows one stripe changes, and a fixed one lasts only until the next change. */
static void draw_stripes(uint8_t *kinds, size_t width, size_t height, random_source *source)
{
    for (size_t y = 1; y + 1 < height && width > 0; y++) {
        uint8_t *row = kinds + y * width;
        const bool changes = y == 1 || random_below(source, 40) == 0;
        for (size_t x = 0; x < width; x++) {
            const uint8_t kind = y == 1 ? row[x] : kinds[(y - 1) * width + x];
            row[x] = changes && kind == CLASSAY_FIXED ? CLASSAY_CONDUCTOR : kind;
        }
        if (changes)
            row[random_below(source, width)] = (uint8_t)random_below(source, 3);
    }
}

void heat_fill(trial *self, random_source *source)
{
    const size_t width = self->work.heat.width;
    const size_t height = self->work.heat.height;
    const unsigned world = self->recipe.data;
    uint8_t *kinds = trial_array(self, HEAT_KINDS);
    float *temperatures = trial_array(self, HEAT_BEFORE);
    if (world == STOCK || world == WARM)
        classay_world_draw_stock(self->work.heat.width, kinds, temperatures);
    for (size_t y = 0; y < height && world != STOCK; y++) {
        for (size_t x = 0; x < width; x++) {
            if (world != WARM)
                kinds[y * width + x] =
                    next_kind(world, y == 0 || y == height - 1, x == 0 || x == width - 1, source);
            temperatures[y * width + x] = next_temperature(world, source);
        }
    }
    if (world == STRIPED)
        draw_stripes(kinds, width, height, source);
}
