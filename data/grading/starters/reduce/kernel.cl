/* Item i has the key keys[keys_start + i], and likewise in the other arrays that have a start. */

kernel void mark_heads(global const uint *keys, ulong keys_start, ulong n, global uint *marks)
{
    /* Your code goes here. */
}

/* If item i starts a run, runs_before[i] is that run's place in the output. */
kernel void sum_runs(global const uint *keys, ulong keys_start, global const uint *values,
                     ulong values_start, ulong n, global const uint *runs_before,
                     global uint *out_keys, ulong out_keys_start, global uint *out_values,
                     ulong out_values_start)
{
    /* Your code goes here. */
}
