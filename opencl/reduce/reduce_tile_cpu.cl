/* Reduce by key, part 2 of 5, in the CPU shape: one work-item walks the tile. */
typedef struct {
    KEY keys[TILE];
    VALUE values[TILE];
} tile_list;

/* A CPU fetches ahead by itself. */
typedef uint prefetched;

INLINE void prefetch_tile(const tile_view *tile, prefetched *mine)
{
}

#define VECTORS 4
#define STRETCH (16 * VECTORS)

typedef JOIN(VALUE, 16) value_vector;
#if VALUE_BYTES == 4
#define AS_CHOICE(mask) (mask)
#else
#define AS_CHOICE(mask) (convert_long16(mask) != 0) /* Rusticl 22 needs the comparison */
#endif

#ifdef OP_custom
/* The caller's operator takes no vectors, and minds the order. */
INLINE value_vector scan_lanes(value_vector before, value_vector values, int16 is_cut)
{
    VALUE lanes[16];
    int cuts[16];
    VECTOR_AT(private, VALUE, 16, lanes) = values;
    VECTOR_AT(private, int, 16, cuts) = is_cut;
    VALUE so_far = before.s0;
#pragma unroll
    for (uint i = 0; i < 16; i++)
        lanes[i] = so_far = cuts[i] ? lanes[i] : combine(so_far, lanes[i]);
    return VECTOR_AT(private, VALUE, 16, lanes);
}

/* Four chains of neighbours, which need not wait for each other. */
INLINE VALUE combine_stretch(global const VALUE *values)
{
    VALUE chains[VECTORS];
#pragma unroll
    for (uint i = 0; i < 16; i++)
#pragma unroll
        for (uint chain = 0; chain < VECTORS; chain++)
            chains[chain] =
                i == 0 ? values[16 * chain] : combine(chains[chain], values[16 * chain + i]);
    return combine(combine(chains[0], chains[1]), combine(chains[2], chains[3]));
}
#else
/* One step of a scan across the lanes: those that no start cuts off join the lane `reach` back. */
#define SCAN_STEP(reach, lanes_back)                                                           \
    values = AS_CHOICE(is_cut | (lane < reach)) ? values : combine(values.lanes_back, values); \
    is_cut |= is_cut.lanes_back

/* Gives each lane its run's value so far. `before` is that of the item before the first lane. */
INLINE value_vector scan_lanes(value_vector before, value_vector values, int16 is_cut)
{
    const int16 lane = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    SCAN_STEP(1, s00123456789abcde);
    SCAN_STEP(2, s000123456789abcd);
    SCAN_STEP(4, s00000123456789ab);
    SCAN_STEP(8, s0000000001234567);
    return AS_CHOICE(is_cut) ? values : combine(before, values);
}

/* Out of order, which no built-in operator minds so long as the first value stays first. */
INLINE VALUE combine_stretch(global const VALUE *values)
{
    value_vector all = LOAD_VECTOR(VALUE, 16, values);
#pragma unroll
    for (uint i = 1; i < VECTORS; i++)
        all = combine(all, LOAD_VECTOR(VALUE, 16, values + 16 * i));
    all = combine(all, all.s89abcdef01234567);
    all = combine(all, all.s45670123cdef89ab);
    all = combine(all, all.s23016745ab89efcd);
    return combine(all.s0, all.s1);
}
#endif

INLINE uint or_of_lanes(uint16 bits)
{
    bits |= bits.s89abcdef01234567;
    bits |= bits.s45670123cdef89ab;
    bits |= bits.s23016745ab89efcd;
    return bits.s0 | bits.s1;
}

/* Takes STRETCH items at once, and lists the runs that they finish. */
INLINE piece take_stretch(global const KEY *keys, global const VALUE *values, piece so_far,
                          local tile_list *list)
{
    const uint16 lane_bits = (uint16)(1)
                             << (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    int16 is_start[VECTORS];
    uint16 start_bits[2] = {0, 0};
#pragma unroll
    for (uint i = 0; i < STRETCH; i += 8) {
        if (i * sizeof(KEY) % 64 == 0)
            fetch_ahead(keys + i);
        if (i * sizeof(VALUE) % 64 == 0)
            fetch_ahead(values + i);
    }
#pragma unroll
    for (uint i = 0; i < STRETCH; i += 16) {
        is_start[i / 16] =
            convert_int16(LOAD_VECTOR(KEY, 16, keys + i) != LOAD_VECTOR(KEY, 16, keys + i - 1));
        start_bits[i / 32] |= as_uint16(is_start[i / 16]) & lane_bits << i % 32;
    }
    ulong starts = (ulong)or_of_lanes(start_bits[1]) << 32 | or_of_lanes(start_bits[0]);
    if (starts == 0)
        return make_piece(so_far.starts, combine(so_far.value, combine_stretch(values)));
    size_t ends = so_far.starts - 1;
    if (starts == ULONG_MAX) {
#pragma unroll
        for (uint i = 0; i < STRETCH; i += 16) {
            VECTOR_AT(local, KEY, 16, list->keys + ends + i) = LOAD_VECTOR(KEY, 16, keys + i - 1);
            VECTOR_AT(local, VALUE, 16, list->values + ends + i) =
                LOAD_VECTOR(VALUE, 16, values + i - 1);
        }
        list->values[ends] = so_far.value;
        return make_piece(so_far.starts + STRETCH, values[STRETCH - 1]);
    }

    value_vector scanned[1 + VECTORS]; /* each item's run so far, from 16 items back */
    scanned[0] = so_far.value;
#pragma unroll
    for (uint i = 0; i < VECTORS; i++)
        scanned[i + 1] = scan_lanes(scanned[i].sffffffffffffffff,
                                    LOAD_VECTOR(VALUE, 16, values + 16 * i), is_start[i]);
    const piece after = make_piece(so_far.starts + popcount(starts), scanned[VECTORS].sf);
    for (; starts != 0; starts &= starts - 1, ends++) {
        const long i = popcount(~starts & (starts - 1));
        list->keys[ends] = keys[i - 1];
        list->values[ends] = ((const VALUE *)scanned)[16 + i - 1];
    }
    return after;
}

/* Leaves the runs that end in the tile at the start of the list. */
INLINE outline list_runs(const tile_view *tile, const prefetched *mine, local tile_list *list,
                         local scan_space *space)
{
    global const KEY *keys = tile->keys;
    piece so_far = make_piece(1, tile->values[0]);
    size_t i = 1;
    while (i < tile->length) {
        if (i % 16 == 0 && i + STRETCH <= tile->length) {
            so_far = take_stretch(keys + i, tile->values + i, so_far, list);
            i += STRETCH;
            continue;
        }
        /* Until a run is over, its place in the list is written again for each item. */
        list->keys[so_far.starts - 1] = keys[i - 1];
        list->values[so_far.starts - 1] = so_far.value;
        so_far = join_pieces(so_far, make_piece(keys[i] != keys[i - 1], tile->values[i]));
        i++;
    }
    list->keys[so_far.starts - 1] = keys[i - 1];
    list->values[so_far.starts - 1] = so_far.value;
    const outline found = {so_far,
                           so_far.starts - (tile->precedes_another && keys[i] == keys[i - 1]),
                           tile->follows_another && keys[-1] == keys[0]};
    return found;
}
