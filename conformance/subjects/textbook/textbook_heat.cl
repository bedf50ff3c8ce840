enum { CONDUCTOR, FIXED, INSULATOR };

/* `around` is the temperatures above, below, left and right of cell i. */
float next_temperature(global const uchar *kinds, uint i, uint width, float own,
                       const float around[4], float weight)
{
    const uint places[4] = {i - width, i + width, i - 1, i + 1};
    float total = 1 - weight / 4;
    float sum = total * own;
    for (int side = 0; side < 4; side++) {
        if (kinds[places[side]] != INSULATOR) {
            total += weight;
            sum += weight * around[side];
        }
    }
    return clamp(sum / total, 0.0f, 1.0f);
}

void step_cell(global const uchar *kinds, global const float *from, global float *to, uint i,
               uint width, float weight)
{
    if (kinds[i] != CONDUCTOR) {
        to[i] = from[i];
        return;
    }
    const float around[4] = {from[i - width], from[i + width], from[i - 1], from[i + 1]};
    to[i] = next_temperature(kinds, i, width, from[i], around, weight);
}

/* Dimension 1 is the row. Only the last form can take more than one step. */
kernel void step_world(global const uchar *kinds, ulong kinds_offset, global float *from,
                       ulong from_offset, global float *to, ulong to_offset, uint width, uint cells,
                       float weight, uint steps)
{
    kinds += kinds_offset;
    from += from_offset;
    to += to_offset;
    const uint x = get_global_id(0);
    const uint i = get_global_id(1) * width + x;
#if defined(DIRECT)
    if (x < width)
        step_cell(kinds, from, to, i, width, weight);
#elif defined(LOCAL_TILE)
    local float tile[3][GROUP_SIZE + 2];
    const int id = get_local_id(0);
    for (int row = 0; row < 3; row++)
        for (int column = id; column < GROUP_SIZE + 2; column += get_local_size(0))
            tile[row][column] =
                from[clamp((int)i - id + (row - 1) * (int)width + column - 1, 0, (int)cells - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= width)
        return;
    const float own = tile[1][id + 1];
    const float around[4] = {tile[0][id + 1], tile[2][id + 1], tile[1][id], tile[1][id + 2]};
    to[i] = kinds[i] == CONDUCTOR ? next_temperature(kinds, i, width, own, around, weight) : own;
#else /* one group, which swaps the two arrays between barriers */
    for (uint step = 0; step < steps; step++) {
        for (uint cell = x; cell < cells; cell += get_local_size(0))
            step_cell(kinds, from, to, cell, width, weight);
        barrier(CLK_GLOBAL_MEM_FENCE);
        global float *latest = to;
        to = from;
        from = latest;
    }
#endif
}
