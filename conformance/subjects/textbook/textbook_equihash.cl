/* Wagner's algorithm for k = 5, on the rows of leaves.cl, which carry their indices. */
void join(row a, row b, uint level, global row *out, global uint *count, uint capacity)
{
    const uint length = 1 << level;
    for (uint i = 0; i < length; i++)
        for (uint j = 0; j < length; j++)
            if (a.indices[i] == b.indices[j])
                return;
    if (level == 4 && a.digits[5] != b.digits[5])
        return;
    row both = a.indices[0] < b.indices[0] ? a : b;
    for (uint i = 0; i < length; i++)
        both.indices[length + i] = a.indices[0] < b.indices[0] ? b.indices[i] : a.indices[i];
    for (uint i = 0; i < 6; i++)
        both.digits[i] = a.digits[i] ^ b.digits[i];
    const uint place = atomic_inc(count);
    if (place < capacity)
        out[place] = both;
}

/* Links the rows that share a digit. A link is a row's number plus one. */
kernel void link_rows(global const row *rows, uint count, uint level, global uint *heads,
                      global uint *links)
{
    const uint i = get_global_id(0);
    if (i < count)
        links[i] = atomic_xchg(&heads[rows[i].digits[level]], i + 1);
}

kernel void join_rows(global const row *rows, uint count, uint level, global const uint *links,
                      global row *out, global uint *out_count, uint capacity)
{
    const uint i = get_global_id(0);
    if (i >= count)
        return;
#ifdef ALL_PAIRS
    for (uint j = 0; j < i; j++)
        if (rows[j].digits[level] == rows[i].digits[level])
            join(rows[i], rows[j], level, out, out_count, capacity);
#else
    for (uint link = links[i]; link != 0; link = links[link - 1])
        join(rows[i], rows[link - 1], level, out, out_count, capacity);
#endif
}
