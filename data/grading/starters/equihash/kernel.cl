/* `row` is from leaves.cl. There is a work-item for each of the `count` rows, and a few more. */

/* `heads` has an element for each value of a digit, and starts as zeros. `links` has one for each
 * row. What they mean is up to you. */
kernel void link_rows(global const row *rows, uint count, uint level, global uint *heads,
                      global uint *links)
{
    /* Your code goes here. */
}

/* Adds the joined rows to `out`, which has room for `capacity`, and counts them in *out_count. */
kernel void join_rows(global const row *rows, uint count, uint level, global const uint *heads,
                      global const uint *links, global row *out, global uint *out_count,
                      uint capacity)
{
    /* Your code goes here. */
}
