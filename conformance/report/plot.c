/* Rates against one setting, for the subject, its peers and the device's limit. */
#include "markup.h"
#include "report.h"
#include "series.h"

#include <math.h>

enum { WIDTH = 520, HEIGHT = 330, LEFT = 52, RIGHT = 500, TOP = 34, BOTTOM = 286 };
enum { LEAST_POINTS = 3, MOST_LINES = 5, LIMIT = MOST_LINES };

typedef struct {
    const json_t *points;
    const char *names[MOST_LINES + 1]; /* the subject, then peers; and the limit. Some are NULL. */
    double least_x, most_x;
    double least_y, most_y; /* with least_y at 0, the axis is linear */
} plot;

/* 0 if the line has no figure there. */
static double rate_at(const plot *self, size_t line, size_t i)
{
    const json_t *record = json_object_get(json_array_get(self->points, i), "case");
    const bool is_peer = line != 0 && line != LIMIT;
    const json_t *timing =
        json_object_get(is_peer ? timed_peer(record, self->names[line]) : record, "timing");
    const double rate =
        real_field(timing, "rate") / (line == LIMIT ? real_field(timing, "share") : 1);
    return rate > 1e-30 && rate < 1e30 ? rate : 0;
}

static double setting_at(const plot *self, size_t i)
{
    return real_field(json_array_get(self->points, i), "at");
}

static double x_of(const plot *self, size_t i)
{
    return LEFT + (RIGHT - LEFT) * log(setting_at(self, i) / self->least_x) /
                      log(self->most_x / self->least_x);
}

static double y_of(const plot *self, double rate)
{
    const double height = self->least_y > 0
                              ? log(rate / self->least_y) / log(self->most_y / self->least_y)
                              : rate / self->most_y;
    return BOTTOM - (BOTTOM - TOP) * height;
}

static void name_peers(plot *self)
{
    for (size_t i = 0; i < json_array_size(self->points); i++) {
        const json_t *peers =
            json_object_get(json_object_get(json_array_get(self->points, i), "case"), "peers");
        for (size_t j = 0; j < json_array_size(peers); j++) {
            const char *name = text_field(json_array_get(peers, j), "name");
            size_t line = 1;
            while (line < MOST_LINES && self->names[line] && strcmp(self->names[line], name) != 0)
                line++;
            if (line < MOST_LINES && json_object_get(json_array_get(peers, j), "timing"))
                self->names[line] = name;
        }
    }
}

/* Chooses the vertical axis, and returns the step from one grid line to the next: a factor if the
 * axis is logarithmic, as it is where the limit itself spans a wide range. */
static double fit_rates(plot *self)
{
    double least = 1e30;
    double most = 1e-30;
    double least_own = 1e30;
    for (size_t line = 0; line <= LIMIT; line++) {
        for (size_t i = 0; self->names[line] && i < json_array_size(self->points); i++) {
            const double rate = rate_at(self, line, i);
            least = rate > 0 ? fmin(least, rate) : least;
            least_own = rate > 0 && line == 0 ? fmin(least_own, rate) : least_own;
            most = fmax(most, rate);
        }
    }
    if (most > 20 * least_own) {
        self->least_y = pow(10, floor(log10(least)));
        self->most_y = pow(10, ceil(log10(most)));
        return 10;
    }
    const double decade = pow(10, floor(log10(most)));
    const double step = decade * (most > 5 * decade ? 2 : most > 2.5 * decade ? 1 : 0.5);
    self->most_y = ceil(most / step) * step;
    return step;
}

static void write_axes(FILE *file, const plot *self, double step, const char *key, const char *unit)
{
    for (int tick = 0;; tick++) {
        const double rate = self->least_y > 0 ? self->least_y * pow(step, tick) : step * tick;
        if (rate > self->most_y * 1.001)
            break;
        const double y = y_of(self, rate);
        fprintf(file,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" "
                "text-anchor=\"end\">%g</text>\n",
                LEFT, y, RIGHT, LEFT - 8, y + 4, rate);
    }
    double taken = 0;
    for (size_t i = 0; i < json_array_size(self->points); i++) {
        const double x = x_of(self, i);
        const double exponent = log2(setting_at(self, i));
        const bool is_power = exponent > 10 && exponent == floor(exponent);
        if (x - taken < 36)
            continue;
        taken = x;
        fprintf(file,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\" "
                "text-anchor=\"middle\">%s%.0f</text>\n",
                x, TOP, BOTTOM, x, BOTTOM + 18, is_power ? "2^" : "",
                is_power ? exponent : setting_at(self, i));
    }
    print_markup(file,
                 "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text><text x=\"0\" "
                 "y=\"14\">%s</text>\n",
                 (LEFT + RIGHT) / 2, HEIGHT - 6, key, unit);
}

static void write_line(FILE *file, const plot *self, size_t line, const char *unit,
                       double *legend_x)
{
    g_autoptr(GString) corners = g_string_new(NULL);
    g_autofree char *class = line == LIMIT ? g_strdup("limit") : g_strdup_printf("line%zu", line);
    fprintf(file, "<g class=\"%s\" fill=\"currentColor\">", class);
    for (size_t i = 0; i < json_array_size(self->points); i++) {
        const double rate = rate_at(self, line, i);
        if (rate > 0)
            g_string_append_printf(corners, "%.1f,%.1f ", x_of(self, i), y_of(self, rate));
        if (rate > 0 && line != LIMIT)
            print_markup(
                file,
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>%s: %.4g %s</title></circle>",
                x_of(self, i), y_of(self, rate), self->names[line], rate, unit);
    }
    if (corners->len > 0) {
        g_autofree char *label =
            g_utf8_substring(self->names[line], 0, MIN(g_utf8_strlen(self->names[line], -1), 16));
        print_markup(file,
                     "<polyline points=\"%s\"/><polyline points=\"%.0f,10 %.0f,10\"/><text "
                     "x=\"%.0f\" y=\"14\">%s</text>",
                     corners->str, *legend_x, *legend_x + 14, *legend_x + 18, label);
        *legend_x += 32 + 7.2 * (double)g_utf8_strlen(label, -1);
    }
    fputs("</g>\n", file);
}

static void write_plot(FILE *file, const char *subject, const char *pattern, const char *key,
                       const json_t *points)
{
    plot self = {.points = points, .names = {[0] = subject, [LIMIT] = "limit"}};
    self.least_x = setting_at(&self, 0);
    self.most_x = setting_at(&self, json_array_size(points) - 1);
    if (json_array_size(points) < LEAST_POINTS || self.least_x == self.most_x)
        return;
    const char *unit = text_field(
        json_object_get(json_object_get(json_array_get(points, 0), "case"), "timing"), "unit");
    name_peers(&self);
    const double step = fit_rates(&self);
    print_markup(file,
                 "<figure><figcaption><code>%s</code></figcaption><svg viewBox=\"0 0 %d %d\" "
                 "role=\"img\" aria-label=\"%s against %s\">\n",
                 pattern, WIDTH, HEIGHT, unit, key);
    write_axes(file, &self, step, key, unit);
    double legend_x = 76;
    for (size_t line = 0; line <= LIMIT; line++)
        if (self.names[line])
            write_line(file, &self, line, unit, &legend_x);
    fputs("</svg></figure>\n", file);
}

void write_plots(FILE *file, const json_t *results)
{
    static const char *const keys[] = {"n", "runs", "batch", "side", "steps", "nonces"};
    fputs("<div class=\"plots\">\n", file);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_auto_t *all = find_series(results, "", keys[i]);
        const char *pattern;
        json_t *points;
        json_object_foreach (all, pattern, points)
            write_plot(file, text_field(results, "subject"), pattern, keys[i], points);
    }
    fputs("</div>\n", file);
}
