/* Three ways to combine one value from each work-item. The host defines VALUE and COMBINE. */
#define add(a, b) ((a) + (b))

/* Leaves the result in cells[0]. */
void fold(local VALUE *cells, VALUE mine)
{
    cells[get_local_id(0)] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
#if defined(DOUBLING_TREE)
    for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
        if (get_local_id(0) + gap < get_local_size(0) && get_local_id(0) % (2 * gap) == 0)
            cells[get_local_id(0)] = COMBINE(cells[get_local_id(0)], cells[get_local_id(0) + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#elif defined(STRIDED_TREE)
    for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
        const uint left = 2 * gap * get_local_id(0);
        if (left < get_local_size(0))
            cells[left] = COMBINE(cells[left], cells[left + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    for (uint gap = get_local_size(0) / 2; gap > 0; gap >>= 1) {
        if (get_local_id(0) < gap)
            cells[get_local_id(0)] = COMBINE(cells[get_local_id(0)], cells[get_local_id(0) + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
}
