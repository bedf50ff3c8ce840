/* Reduce by key, part 1 of 3: the operator, and how stretches of the input are joined. */
#ifndef KEY
#define KEY uint
#define VALUE float
#define ITEMS 15 /* per work-item and tile */
#define OP_sum
#define VALUE_BYTES 4
#define VALUE_IS_REAL 1
#define SHORTEST_LISTED_RUN 6
#endif

#define TILE (GROUP_SIZE * ITEMS)

/* Operands always come in input order, and no identity element is needed. */
INLINE VALUE combine(VALUE earlier, VALUE later)
{
#if defined(OP_sum)
    return earlier + later;
#elif defined(OP_min) && VALUE_IS_REAL
    return fmin(earlier, later);
#elif defined(OP_max) && VALUE_IS_REAL
    return fmax(earlier, later);
#elif defined(OP_min)
    return min(earlier, later);
#elif defined(OP_max)
    return max(earlier, later);
#else
    return earlier;
#endif
}

/* What the items after a stretch of the input need to know about it. */
typedef struct {
    uint starts; /* how many runs start in it */
#if VALUE_BYTES == 8
    uint unused; /* Rusticl 22 miscompiles copies of a struct that has unnamed padding */
#endif
    VALUE value; /* its values since the last start combined, or all of them if there is none */
} piece;

INLINE piece make_piece(uint starts, VALUE value)
{
    const piece made = {.starts = starts, .value = value};
    return made;
}

INLINE piece join_pieces(piece earlier, piece later)
{
    return make_piece(earlier.starts + later.starts,
                      later.starts > 0 ? later.value : combine(earlier.value, later.value));
}

/* Returns `before` joined with the pieces of all earlier work-items, and joins the pieces of the
 * whole group onto `before`. Joining is associative, so this takes log2(GROUP_SIZE) steps. */
INLINE piece scan_pieces(piece *before, piece mine, local piece pieces[2][GROUP_SIZE])
{
    const uint item = item_id();
    uint side = 0;
    pieces[side][item] = mine;
    group_barrier();
#pragma unroll
    for (uint reach = 1; reach < GROUP_SIZE; reach *= 2) {
        if (item >= reach)
            mine = join_pieces(pieces[side][item - reach], mine);
        side ^= 1;
        pieces[side][item] = mine;
        group_barrier();
    }
    const piece prefix = item > 0 ? join_pieces(*before, pieces[side][item - 1]) : *before;
    *before = join_pieces(*before, pieces[side][GROUP_SIZE - 1]);
    return prefix;
}

/* A work-group's way through one span. A run belongs to the span that holds its last item, and
 * the span's first item counts as a start until the spans are stitched together. */
typedef struct {
    global const KEY *keys; /* these two point at the span's first item */
    global const VALUE *values;
    ulong remaining; /* items from there to the end of the whole input */
    uint done;       /* items consumed, in whole tiles */
    uint ends;       /* runs finished */
    piece so_far;
} cursor;
