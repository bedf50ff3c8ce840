/* Finds a cause by trying out the usual mistakes on the oracle. */
#include "heat_algorithm.h"

#include <math.h>

enum { MOST_CELLS_SHOWN = 64, WIDEST_SHOWN = 8 };

/* The size of a difference that is no mere rounding. */
#define VISIBLE_ERROR 1e-4F

/* Whether the judge would pass the outputs, had another number of steps been asked for. */
static bool fits_steps(const trial *self, uint32_t steps, leeway allowed)
{
    g_autofree float *expected = g_new(float, self->work.arrays[HEAT_AFTER].count);
    trial other = *self;
    other.work.heat.steps = steps;
    other.expected[HEAT_AFTER] = expected;
    verdict result = {0};
    if (heat_expect(&other, NULL) != CLASSAY_OK)
        return false;
    heat_judge(&other, allowed, &result);
    return result.status == PASS;
}

static bool is_wrong(const trial *self, size_t cell)
{
    const float *expected = self->expected[HEAT_AFTER];
    const float *got = trial_array(self, HEAT_AFTER);
    return !(fabsf(got[cell] - expected[cell]) <= VISIBLE_ERROR);
}

/* Whether steps were taken with rows as long as the height. Cells that such steps would miss, or
 * take outside the world, tell nothing, so it is enough that many others fit. */
static bool fits_swapped_sides(const trial *self)
{
    const size_t cells = self->work.arrays[HEAT_AFTER].count;
    classay_heat_problem swapped = self->work.heat;
    swapped.width = self->work.heat.height;
    swapped.height = self->work.heat.width;
    g_autofree uint8_t *kinds = g_memdup2(trial_array(self, HEAT_KINDS), cells);
    g_autofree float *stepped = g_memdup2(trial_array(self, HEAT_BEFORE), cells * sizeof(float));
    freeze_outer_rows(kinds, swapped.width, swapped.height);
    if (classay_ref_heat(&swapped, kinds, stepped, NULL) != CLASSAY_OK)
        return false;
    const float *got = trial_array(self, HEAT_AFTER);
    size_t fitting = 0;
    for (size_t i = 0; i < cells; i++)
        fitting += kinds[i] == CLASSAY_CONDUCTOR && is_wrong(self, i) &&
                   fabsf(got[i] - stepped[i]) <= VISIBLE_ERROR;
    return fitting > cells / 4;
}

/* Says where the wrong cells lie, if they keep to the right and the bottom. */
static char *explain_by_place(const trial *self)
{
    const size_t width = self->work.heat.width;
    const size_t height = self->work.heat.height;
    const size_t side = MIN(width, height);
    const uint8_t *kinds = trial_array(self, HEAT_KINDS);
    size_t wrong = 0, in_corner = 0, in_square = 0, kept_ones = 0;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            if (!is_wrong(self, y * width + x))
                continue;
            wrong++;
            in_corner += x < width / 3 && y < height / 3;
            in_square += MAX(x, y) + self->work.heat.steps < side;
            kept_ones += kinds[y * width + x] != CLASSAY_CONDUCTOR;
        }
    }
    if (wrong == 0)
        return NULL;
    if (kept_ones == wrong)
        return g_strdup("fixed cells or insulators do not keep their temperature");
    if (side < 12 || in_corner > 0)
        return NULL;
    return g_strdup(in_square == 0 && width != height && wrong > (width * height - side * side) / 2
                        ? "width and height swapped: only the square at the top left is right"
                        : "tail elements lost: only cells towards the right or the bottom are "
                          "wrong, as when the global size is rounded down");
}

char *heat_explain(const trial *self, leeway allowed)
{
    const uint32_t steps = self->work.heat.steps;
    const size_t cells = self->work.arrays[HEAT_AFTER].count;
    if (cells == 0 || fits_steps(self, steps, allowed))
        return NULL;
    const float *got = trial_array(self, HEAT_AFTER);
    size_t blank = 0;
    while (blank < cells && (got[blank] == 0 || is_poison(got, blank, sizeof *got)))
        blank++;
    if (blank == cells)
        return g_strdup("no temperature was written");
    if (steps > 1 && fits_steps(self, steps - 1, allowed))
        return g_strdup("one step short: the wrong one of two buffers may be read back");
    if (steps > 0 && fits_steps(self, 0, allowed))
        return g_strdup(steps == 1 ? "one step short: the world came back unchanged"
                                   : "the world came back unchanged");
    if (fits_steps(self, steps + 1, allowed))
        return g_strdup("one step too many");
    if (fits_swapped_sides(self))
        return g_strdup("width and height swapped: rows are taken to be as long as the height");
    return explain_by_place(self);
}

char *heat_show(const trial *self)
{
    const classay_heat_problem *problem = &self->work.heat;
    const size_t cells = self->work.arrays[HEAT_AFTER].count;
    if (cells == 0 || cells > MOST_CELLS_SHOWN || problem->width > WIDEST_SHOWN)
        return NULL;
    const uint8_t *kinds = trial_array(self, HEAT_KINDS);
    const char *const titles[] = {"before", "expected", "got"};
    const float *const worlds[] = {trial_array(self, HEAT_BEFORE), self->expected[HEAT_AFTER],
                                   trial_array(self, HEAT_AFTER)};
    GString *text = g_string_new(NULL);
    g_string_printf(text, "alpha = %g, dt = %g; F marks a fixed cell and I an insulator",
                    (double)problem->alpha, (double)problem->dt);
    for (size_t world = 0; world < G_N_ELEMENTS(worlds); world++) {
        for (size_t i = 0; i < cells; i++) {
            if (i % problem->width == 0)
                g_string_append_printf(text, "\n%-8s", i == 0 ? titles[world] : "");
            g_string_append_printf(text, " %8.6f%c", (double)worlds[world][i], " FI"[kinds[i]]);
        }
    }
    return g_string_free(text, FALSE);
}
