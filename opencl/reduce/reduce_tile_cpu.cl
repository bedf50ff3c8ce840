/* Reduce by key, part 2 of 3, in the CPU shape: one work-item walks the tile. */
typedef uint workspace; /* none is needed */

/* Consumes one tile, and appends the runs that end in it to the output. */
INLINE void reduce_tile(cursor *at, global KEY *out_keys, global VALUE *out_values,
                        local workspace *shared)
{
    global const KEY *keys = at->keys;
    const uint end = min(at->remaining, (ulong)at->done + TILE);
    uint ends = at->ends;
    uint i = at->done;

    /* Each turn finishes the previous run if it is over, and takes one more item. */
    const bool starts_run = i == 0 || keys[i - 1] != keys[i];
    KEY key = keys[i];
    VALUE value = starts_run ? at->values[i] : combine(at->so_far.value, at->values[i]);
    for (i++; i < end; i++) {
        if (keys[i] == key) {
            value = combine(value, at->values[i]);
        } else {
            out_keys[ends] = key;
            out_values[ends++] = value;
            key = keys[i];
            value = at->values[i];
        }
    }

    at->so_far.starts = ends + 1;
    at->so_far.value = value;
    if (end == at->remaining || keys[end] != key) {
        out_keys[ends] = key;
        out_values[ends++] = value;
    }
    at->ends = ends;
    at->done += TILE;
}
