/* The coursework's versions: one work-item for each cell, and one launch for each step. */

INLINE float next_temperature(global const float *before, uint i, uint width, uint flags,
                              weights weight)
{
    if (flags & IS_KEPT)
        return before[i];
    const float up = flags & SEES_UP ? weight.neighbour * before[i - width] : 0;
    const float down = flags & SEES_DOWN ? weight.neighbour * before[i + width] : 0;
    const float left = flags & SEES_LEFT ? weight.neighbour * before[i - 1] : 0;
    const float right = flags & SEES_RIGHT ? weight.neighbour * before[i + 1] : 0;
    return clamped_mean(sum_of_shares(weight.own * before[i], up, down, left, right),
                        total_weight(weight, popcount(flags)));
}

/* Reads the kinds of five cells at every step. */
KERNEL void step_by_kinds(global const uchar *kinds, ulong kinds_offset, global const float *before,
                          ulong before_offset, global float *after, ulong after_offset, uint width,
                          uint cells, weights weight)
{
    const uint i = get_global_id(0);
    if (i < cells)
        after[after_offset + i] = next_temperature(
            before + before_offset, i, width,
            flags_of(kinds + kinds_offset + i, width, is_in_outer_row(i, width, cells)), weight);
}

KERNEL void pack_flags(global const uchar *kinds, ulong kinds_offset, uint width, uint cells,
                       global uint *flags)
{
    const uint i = get_global_id(0);
    if (i < cells)
        flags[i] = flags_of(kinds + kinds_offset + i, width, is_in_outer_row(i, width, cells));
}

/* Reads one word that pack_flags has prepared. */
KERNEL void step_by_flags(global const uint *flags, ulong flags_offset, global const float *before,
                          ulong before_offset, global float *after, ulong after_offset, uint width,
                          uint cells, weights weight)
{
    const uint i = get_global_id(0);
    if (i < cells)
        after[after_offset + i] =
            next_temperature(before + before_offset, i, width, flags[flags_offset + i], weight);
}
