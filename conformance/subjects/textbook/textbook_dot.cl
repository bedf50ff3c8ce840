/* Each group writes one sum. The serial form is a single work-item, and so one long loop. */
kernel void sum_products(global const VALUE *x, ulong x_start, long incx, global const VALUE *y,
                         ulong y_start, long incy, long n, global VALUE *sums)
{
    local VALUE cells[GROUP_SIZE];
    VALUE sum = 0;
    for (long i = get_global_id(0); i < n; i += get_global_size(0))
        sum += x[x_start + i * incx] * y[y_start + i * incy];
#ifdef ATOMIC
    /* OpenCL 1.2 has no atomic addition of reals, so it is built from compare-and-swap. */
    volatile global uint *total = (volatile global uint *)sums;
    for (uint guess = 0, found;
         (found = atomic_cmpxchg(total, guess, as_uint(as_float(guess) + sum))) != guess;)
        guess = found;
#else
    fold(cells, sum);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = cells[0];
#endif
}

kernel void sum_sums(global const VALUE *sums, uint count, global VALUE *result, ulong offset)
{
    local VALUE cells[GROUP_SIZE];
    VALUE sum = 0;
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        sum += sums[i];
    fold(cells, sum);
    if (get_local_id(0) == 0)
        result[offset] = cells[0];
}
