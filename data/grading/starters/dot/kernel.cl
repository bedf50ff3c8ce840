/* Each group writes the sum of its share of the n terms to group_sums[get_group_id(0)]. */
kernel void sum_products(global const float *x, long x_start, long incx, global const float *y,
                         long y_start, long incy, long n, global float *group_sums,
                         local float *cells /* one for each work-item */)
{
    /* Your code goes here. */
}
