/* Heat, part 2 of 2, in the CPU shape. One work-item steps a tile that stays in its cache. */
#define TILE_VECTORS (TILE_WIDTH / LANES * TILE_HEIGHT)
#define IN_TILE(type, pointer) VECTOR_AT(local const, type, LANES, pointer)

KERNEL void step_tiles(global const uchar *role_of, global const float *before, ulong before_offset,
                       global float *after, ulong after_offset, int width, int height,
                       float own_weight, float neighbour_weight, float least_tame, int steps)
{
    local floats temperatures[2][TILE_VECTORS];
    local floats totals[TILE_VECTORS];
    local roles tile_roles[TILE_VECTORS];
    const world in = {role_of, before + before_offset, after + after_offset, width, height};
    const weights weight = {own_weight, neighbour_weight};

    /* A tile at the right or the bottom stops where the world does. */
    const int2 corner = tile_corner(&in);
    const int pitch =
        (clamp(width - corner.x + DEPTH, LANES + 2 * DEPTH, TILE_WIDTH) + LANES - 1) / LANES;
    const int rows = min(TILE_HEIGHT, height - corner.y + DEPTH);

    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < pitch; x++) {
            const long i = flat_index(&in, corner + (int2)(x * LANES, y));
            floats temperature;
            roles role;
            load_cells(&in, i, can_load_whole(&in, i, 1), &temperature, &role);
            temperatures[0][y * pitch + x] = hide_insulators(temperature, role);
            totals[y * pitch + x] = total_weight(weight, WIDEN(role));
            tile_roles[y * pitch + x] = role;
        }
    }

    for (int step = 0; step < steps; step++) {
        local const floats *old = temperatures[step % 2];
        local floats *next = temperatures[1 - step % 2];
        const int margin = DEPTH - steps + step + 1; /* rows nearer the edge are not needed again */
        for (int i = margin * pitch; i < (rows - margin) * pitch; i++) {
            local const float *cells = (local const float *)(old + i);
            const floats sum = weighted_sum(weight, old[i], weight.neighbour * old[i - pitch],
                                            weight.neighbour * old[i + pitch],
                                            weight.neighbour * IN_TILE(float, cells - 1),
                                            weight.neighbour * IN_TILE(float, cells + 1));
            next[i] = WIDEN(tile_roles[i]) >= ROLE_FIXED ? old[i] : clamped_mean(sum, totals[i]);
        }
    }

    /* The last vector of a row steps back to end where the tile's middle does. */
    local const float *result = (local const float *)temperatures[steps % 2];
    const int last_x = pitch * LANES - DEPTH - LANES;
    for (int y = DEPTH; y < rows - DEPTH; y++) {
        for (int unclipped = DEPTH; unclipped < last_x + LANES; unclipped += LANES) {
            const int x = min(unclipped, last_x);
            const int i = y * pitch * LANES + x;
            store_cells(&in, corner + (int2)(x, y), IN_TILE(float, result + i),
                        IN_TILE(uchar, (local const uchar *)tile_roles + i));
        }
    }
}
