/* Correct, but PoCL 3.1 miscompiles this tree. */
kernel void sum_products(global const float *x, long x_start, long incx, global const float *y,
                         long y_start, long incy, long n, global float *group_sums,
                         local float *cells)
{
    float sum = 0;
    for (long i = get_global_id(0); i < n; i += get_global_size(0))
        sum += x[x_start + i * incx] * y[y_start + i * incy];
    cells[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
        if (get_local_id(0) + gap < get_local_size(0) && get_local_id(0) % (2 * gap) == 0)
            cells[get_local_id(0)] += cells[get_local_id(0) + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0)
        group_sums[get_group_id(0)] = cells[0];
}
