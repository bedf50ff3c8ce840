kernel void mark_heads(global const uint *keys, ulong keys_start, ulong n, global uint *marks)
{
    const ulong i = get_global_id(0);
    keys += keys_start;
    if (i < n)
        marks[i] = i == 0 || keys[i] != keys[i - 1];
}

kernel void sum_runs(global const uint *keys, ulong keys_start, global const uint *values,
                     ulong values_start, ulong n, global const uint *runs_before,
                     global uint *out_keys, ulong out_keys_start, global uint *out_values,
                     ulong out_values_start)
{
    const ulong i = get_global_id(0);
    keys += keys_start;
    if (i >= n || (i > 0 && keys[i] == keys[i - 1]))
        return;
    uint sum = 0;
    for (ulong j = i; j < n && keys[j] == keys[i]; j++)
        sum += values[values_start + j];
    out_keys[out_keys_start + runs_before[i]] = keys[i];
    out_values[out_values_start + runs_before[i]] = sum;
}
