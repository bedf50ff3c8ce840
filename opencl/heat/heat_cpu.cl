/* Heat in the CPU shape. One work-item steps a tile that stays in its cache. */
#define TILE_VECTORS (BLOCK_WIDTH / LANES * TILE_HEIGHT)
#define IN_TILE(type, pointer) VECTOR_AT(local const, type, LANES, pointer)

INLINE floats share_of(float weight, floats temperature, bool is_faint)
{
    return is_faint ? faint_share(weight, temperature) : weight * temperature;
}

/* Returns whether the new row has a faint temperature. */
INLINE bool step_row(local const floats *old, local floats *next, local const floats *totals,
                     local const roles *role, int pitch, weights weight, float limit, bool is_faint)
{
    ints faint = 0;
    for (int i = 0; i < pitch; i++) {
        local const float *cells = (local const float *)(old + i);
        const floats sum =
            sum_of_shares(share_of(weight.own, old[i], is_faint),
                          share_of(weight.neighbour, old[i - pitch], is_faint),
                          share_of(weight.neighbour, old[i + pitch], is_faint),
                          share_of(weight.neighbour, IN_TILE(float, cells - 1), is_faint),
                          share_of(weight.neighbour, IN_TILE(float, cells + 1), is_faint));
        const floats mean = is_faint ? faint_mean(sum, totals[i]) : clamped_mean(sum, totals[i]);
        const floats result = WIDEN(role[i]) >= ROLE_FIXED ? old[i] : mean;
        next[i] = result;
        faint |= are_faint(result, limit);
    }
    return any_lane(faint);
}

KERNEL void step_blocks(STEP_PARAMETERS)
{
    local floats temperatures[2][TILE_VECTORS];
    local floats totals[TILE_VECTORS]; /* or a kept cell's temperature */
    local roles tile_roles[TILE_VECTORS];
    local uchar faint_rows[2][TILE_HEIGHT];
    const world in = THE_WORLD;
    const float limit = *is_wild ? 0.0f : faintness_limit(weight);

    /* A tile at the right or the bottom stops where the world does. */
    const int2 corner = block_corner(&in, blocks, first_block);
    const int pitch =
        (clamp(width - corner.x + blocks.side_margin, LANES + 2 * blocks.side_margin, BLOCK_WIDTH) +
         LANES - 1) /
        LANES;
    const int rows = min(TILE_HEIGHT, height - corner.y + steps);

    for (int y = 0; y < rows; y++) {
        ints faint = 0;
        for (int x = 0; x < pitch; x++) {
            const long i = flat_index(&in, corner + (int2)(x * LANES, y));
            const floats temperature = load_temperatures(&in, i, placement_of(&in, i, 1));
            const roles role = load_roles(&in, i, placement_of(&in, i, 1));
            temperatures[0][y * pitch + x] = hide_insulators(temperature, role);
            totals[y * pitch + x] = WIDEN(role) >= ROLE_FIXED
                                        ? temperature
                                        : total_weight(weight, WIDEN(role) / ROLE_UNIT);
            tile_roles[y * pitch + x] = role;
            faint |= are_faint(temperature, limit);
        }
        faint_rows[0][y] = any_lane(faint);
    }

    for (int step = 0; step < steps; step++) {
        local const floats *old = temperatures[step % 2];
        local floats *next = temperatures[1 - step % 2];
        local const uchar *was_faint = faint_rows[step % 2];
        /* Rows nearer the edge than these are not needed again. */
        for (int y = step + 1; y < rows - step - 1; y++) {
            const int i = y * pitch;
            faint_rows[1 - step % 2][y] =
                AVOIDS_SUBNORMALS && (was_faint[y - 1] | was_faint[y] | was_faint[y + 1])
                    ? step_row(old + i, next + i, totals + i, tile_roles + i, pitch, weight, limit,
                               true)
                    : step_row(old + i, next + i, totals + i, tile_roles + i, pitch, weight, limit,
                               false);
        }
    }

    /* The last vector of a row steps back to end where the tile's middle does. */
    local const float *result = (local const float *)temperatures[steps % 2];
    const int last_x = pitch * LANES - blocks.side_margin - LANES;
    for (int y = steps; y < rows - steps; y++) {
        for (int unclipped = blocks.side_margin; unclipped < last_x + LANES; unclipped += LANES) {
            const int x = min(unclipped, last_x);
            const int i = y * pitch * LANES + x;
            const ints role = WIDEN(IN_TILE(uchar, (local const uchar *)tile_roles + i));
            const floats restored = role == ROLE_INSULATOR
                                        ? IN_TILE(float, (local const float *)totals + i)
                                        : IN_TILE(float, result + i);
            global float *cells = in.after + flat_index(&in, corner + (int2)(x, y));
            if (corner.x + x + LANES <= width)
                STORE_VECTOR(float, LANES, cells, restored);
            else
                store_first(cells, width - corner.x - x, restored);
        }
    }
}
