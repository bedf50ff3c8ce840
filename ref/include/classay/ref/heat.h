/* The heat world of the HPCE coursework: its rule, its stock geometry and its files. */
#ifndef CLASSAY_REF_HEAT_H
#define CLASSAY_REF_HEAT_H

#include <classay/status.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

CLASSAY_BEGIN_API

/* The kinds of cell. Fixed cells and insulators keep their temperature; neighbours do not see
 * an insulator. */
enum { CLASSAY_CONDUCTOR, CLASSAY_FIXED, CLASSAY_INSULATOR };

enum { CLASSAY_HEAT_MAX_CELLS = 1 << 30 };

/* Arrays are row-major. Neighbours are found by flat index, so the side columns wrap: the cell
 * left of (0, y) is (width - 1, y - 1). */
typedef struct {
    uint32_t width, height;
    float alpha;
    uint8_t *kinds;
    float *temperatures;
} classay_world;

typedef struct {
    uint32_t width, height;
    float alpha, dt;
    uint32_t steps;
} classay_heat_problem;

/* Refuses more than CLASSAY_HEAT_MAX_CELLS, in all or along one side. */
classay_status classay_heat_check_size(uint32_t width, uint32_t height, classay_error *error);

/* Also refuses unknown kinds and, unless there are no steps, a conductor in the first or last
 * row, which would have a neighbour outside the world. */
classay_status classay_heat_check(const classay_heat_problem *problem, const uint8_t *kinds,
                                  classay_error *error);

/* Steps the temperatures in place, in IEEE binary32 with no fused operation. */
classay_status classay_ref_heat(const classay_heat_problem *problem, const uint8_t *kinds,
                                float *temperatures, classay_error *error);

/* The coursework's stock geometry, cold, in arrays of side * side cells; side is at least 3. */
void classay_world_draw_stock(uint32_t side, uint8_t *kinds, float *temperatures);

/* These two allocate the world's arrays; after a failure there is nothing to free. */
classay_status classay_world_make(uint32_t side, float alpha, classay_world *world,
                                  classay_error *error);
classay_status classay_world_read(FILE *file, classay_world *world, classay_error *error);
void classay_world_free(classay_world *world);

/* Reading and writing expect LC_NUMERIC to be "C", as it is when a program starts. */
classay_status classay_world_write(FILE *file, const classay_world *world, bool binary,
                                   classay_error *error);
classay_status classay_world_write_bitmap(FILE *file, const classay_world *world,
                                          classay_error *error);

/* The bitmap's colours for some cells, as three bytes each: blue, green and red. */
void classay_world_paint(const classay_world *world, size_t first, size_t count, uint8_t *pixels);

CLASSAY_END_API

#endif
