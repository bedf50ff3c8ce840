/* Reduce by key, part 1 of 5: the operator, and how stretches of the input are joined. */
#ifndef KEY
#define KEY uint
#define VALUE float
#define ITEMS 15 /* per work-item and tile */
#define SHARE 4  /* summaries per work-item, in stitching */
#define PATIENCE 256
#define OWN_COUNTERS 32
#define OP_sum
#define VALUE_BYTES 4
#define VALUE_IS_REAL 1
#endif

#define TILE (GROUP_SIZE * ITEMS)

#if CPU_SHAPE
#define UNROLL_ON_GPU
#else
#define UNROLL_ON_GPU _Pragma("unroll")
#endif

/* Operands always come in input order, and no identity element is needed. The built-in operators
 * work on vectors too.  */
#if defined(OP_sum)
#define combine(earlier, later) ((earlier) + (later))
#elif defined(OP_min) && VALUE_IS_REAL
#define combine fmin
#elif defined(OP_max) && VALUE_IS_REAL
#define combine fmax
#elif defined(OP_min)
#define combine min
#elif defined(OP_max)
#define combine max
#elif defined(OP_first)
#define combine(earlier, later) (earlier)
#else
static VALUE classay_custom(VALUE earlier, VALUE later); /* in reduce_custom.cl */
#define combine classay_custom
#endif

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

/* A group is scanned in teams, which some GPUs can do in registers. */
#define TEAM (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

typedef struct {
    piece of_team[GROUP_SIZE / TEAM];
#if !HAS_SHUFFLE
    piece of_item[GROUP_SIZE];
#endif
} scan_space;

/* The piece of the work-item `reach` places back. It means nothing if that is in another team. */
INLINE piece from_teammate(piece mine, uint reach, local scan_space *space)
{
#if HAS_SHUFFLE && VALUE_BYTES == 4
    const uint bits = shuffle_up(as_uint(mine.value), reach);
    return make_piece(shuffle_up(mine.starts, reach), JOIN(as_, VALUE)(bits));
#elif HAS_SHUFFLE
    const uint2 own = as_uint2(mine.value);
    const uint2 bits = (uint2)(shuffle_up(own.x, reach), shuffle_up(own.y, reach));
    return make_piece(shuffle_up(mine.starts, reach), JOIN(as_, VALUE)(bits));
#else
    space->of_item[item_id()] = mine;
    group_barrier();
    const piece theirs = space->of_item[item_id() - min(reach, item_id())];
    group_barrier();
    return theirs;
#endif
}

/* Returns the pieces of all earlier work-items joined. The first gets one with no starts, whose
 * value means nothing. Joining is associative, so a team takes log2(TEAM) steps. */
INLINE piece scan_pieces(piece mine, local scan_space *space)
{
    const uint team = item_id() / TEAM;
    const uint place = item_id() % TEAM;
#if HAS_SHUFFLE
#pragma unroll
#else
#pragma unroll 1 /* PoCL 7.1 miscompiles it unrolled */
#endif
    for (uint reach = 1; reach < TEAM; reach *= 2) {
        const piece theirs = from_teammate(mine, reach, space);
        if (place >= reach)
            mine = join_pieces(theirs, mine);
    }
    const piece in_team = from_teammate(mine, 1, space);
    if (place == TEAM - 1)
        space->of_team[team] = mine;
    group_barrier();

    piece before = space->of_team[0];
#pragma unroll
    for (uint other = 1; other + 1 < GROUP_SIZE / TEAM; other++)
        if (other < team)
            before = join_pieces(before, space->of_team[other]);
    if (place == 0)
        return make_piece(team > 0 ? before.starts : 0, before.value);
    return team > 0 ? join_pieces(before, in_team) : in_team;
}

/* One tile of the input. A run belongs to the tile that holds its last item. */
typedef struct {
    global const KEY *keys; /* these two point at its first item */
    global const VALUE *values;
    uint length;
    uint follows_another, precedes_another;
    uint unused;
} tile_view;

/* What reducing a tile tells about it, besides its list of runs. */
typedef struct {
    piece whole; /* its first item counts as a start */
    uint ends, continues_run;
} outline;
