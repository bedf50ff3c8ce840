/* Each work-group sums one span of the vectors, and then one group sums the spans. The order of the
 * additions never depends on timing, so the same call always gives the same bits. */
#ifndef ELEMENT
#define ELEMENT float
#define SUM float
#define RESULT float
#define PARTS 1 /* 2 for complex numbers, whose real and imaginary parts alternate */
#define CONJUGATES 0
#define LANES 4
#define CHAINS 4 /* independent sums per work-item, so that several loads are in flight */
#endif

typedef JOIN(SUM, LANES) sum_vector;
#define LOAD_WIDENED(pointer) JOIN(convert_, JOIN(SUM, LANES))(LOAD_VECTOR(ELEMENT, LANES, pointer))

/* The reals that a group consumes in one turn of the vector loop. */
#define STRIDE (GROUP_SIZE * LANES * CHAINS)

/* Loops over single numbers take this many a turn, to have their loads in flight together. */
#define AT_ONCE 8

#if PARTS == 1
typedef SUM number;

INLINE number product(global const ELEMENT *x, global const ELEMENT *y)
{
    return (SUM)*x * (SUM)*y;
}

INLINE void store_result(number sum, float addend, global RESULT *results, ulong i)
{
    results[i] = (RESULT)(addend + sum);
}
#else
typedef JOIN(SUM, 2) number;

/* From the four products of a part of x and a part of y, or from sums of them. */
INLINE number assemble(SUM re_re, SUM im_im, SUM re_im, SUM im_re)
{
    return CONJUGATES ? (number)(re_re + im_im, re_im - im_re)
                      : (number)(re_re - im_im, re_im + im_re);
}

INLINE number product(global const ELEMENT *x, global const ELEMENT *y)
{
    return assemble(x[0] * y[0], x[1] * y[1], x[0] * y[1], x[1] * y[0]);
}

INLINE void store_result(number sum, float addend, global RESULT *results, ulong i)
{
    results[2 * i] = sum.x;
    results[2 * i + 1] = sum.y;
}

#define PARTS_SWAPPED_2 s10
#define PARTS_SWAPPED_4 s1032
#define PARTS_SWAPPED_8 s10325476
#define PARTS_SWAPPED_16 s1032547698badcfe
#endif

/* Only work-item 0 gets the total. */
INLINE number sum_over_group(number mine, local number *sums)
{
    const uint item = item_id();
    sums[item] = mine;
    for (uint active = GROUP_SIZE / 2; active > 0; active /= 2) {
        group_barrier();
        if (item < active)
            sums[item] = mine += sums[item + active];
    }
    return mine;
}

/* Of every PARTS-th lane, from lane `first` on. */
INLINE SUM sum_of_lanes(const sum_vector chains[CHAINS], uint first)
{
    sum_vector all = chains[0];
#pragma unroll
    for (uint chain = 1; chain < CHAINS; chain++)
        all += chains[chain];
    SUM lanes[LANES];
    JOIN(vstore, LANES)(all, 0, lanes);
    SUM sum = 0;
#pragma unroll
    for (uint lane = 0; lane < LANES; lane += PARTS)
        sum += lanes[first + lane];
    return sum;
}

/* This work-item's share of `turns` whole strides. Neighbouring items read neighbouring vectors. */
INLINE number sum_strides(global const ELEMENT *x, global const ELEMENT *y, uint turns)
{
    sum_vector straight[CHAINS] = {0};
#if PARTS == 2
    sum_vector crossed[CHAINS] = {0};
#endif
    for (uint turn = 0; turn < turns; turn++, x += STRIDE, y += STRIDE) {
#pragma unroll
        for (uint chain = 0; chain < CHAINS; chain++) {
            const uint i = (chain * GROUP_SIZE + item_id()) * LANES;

            const sum_vector from_x = LOAD_WIDENED(x + i);
            const sum_vector from_y = LOAD_WIDENED(y + i);
            straight[chain] += from_x * from_y;
#if PARTS == 2
            crossed[chain] += from_x * from_y.JOIN(PARTS_SWAPPED_, LANES);
#endif
        }
    }
#if PARTS == 1
    return sum_of_lanes(straight, 0);
#else
    return assemble(sum_of_lanes(straight, 0), sum_of_lanes(straight, 1), sum_of_lanes(crossed, 0),
                    sum_of_lanes(crossed, 1));
#endif
}

/* Every `step`th element from `first` up to `count`. They lie `incx` and `incy` reals apart. */
INLINE number sum_singly(global const ELEMENT *x, long incx, global const ELEMENT *y, long incy,
                         uint first, uint step, uint count)
{
    number sum = 0;
#if CPU_SHAPE
    /* A turn is summed apart, so that the next need not wait for it. */
    for (; first + (AT_ONCE - 1) * step < count; first += AT_ONCE * step) {
        number some = product(x + first * incx, y + first * incy);
#pragma unroll
        for (long turn = 1; turn < AT_ONCE; turn++)
            some += product(x + (first + turn * step) * incx, y + (first + turn * step) * incy);
        sum += some;
    }
    for (; first < count; first += step)
        sum += product(x + first * incx, y + first * incy);
#else
    /* Loads past the end repeat the last, so that none of them waits on a branch. */
    for (; first < count; first += AT_ONCE * step) {
#pragma unroll
        for (uint turn = 0; turn < AT_ONCE; turn++) {
            const uint i = first + turn * step;
            const number term = product(x + min(i, count - 1) * incx, y + min(i, count - 1) * incy);
            sum += i < count ? term : (number)0;
        }
    }
#endif
    return sum;
}

/* This work-item's share of `count` elements. */
INLINE number sum_span(global const ELEMENT *x, long incx, global const ELEMENT *y, long incy,
                       uint count)
{
    const bool in_vectors =
        incx == PARTS && incy == PARTS && CAN_MOVE_VECTORS(LANES, x) && CAN_MOVE_VECTORS(LANES, y);
    const uint turns = in_vectors ? count / (STRIDE / PARTS) : 0;
    return sum_strides(x, y, turns) +
           sum_singly(x, incx, y, incy, turns * (STRIDE / PARTS) + item_id(), GROUP_SIZE, count);
}

INLINE number sum_of_spans(global const number *span_sums, uint spans, local number *sums)
{
    number sum = 0;
    for (uint first = item_id(); first < spans; first += AT_ONCE * GROUP_SIZE) {
#pragma unroll
        for (uint turn = 0; turn < AT_ONCE; turn++) {
            const uint i = first + turn * GROUP_SIZE;
            const number term = span_sums[min(i, spans - 1)];
            sum += i < spans ? term : (number)0;
        }
    }
    return sum_over_group(sum, sums);
}

/* Each dot of the batch has `spans` groups. Element i of its x is the one at
 * x_start + dot * x_stride + i * incx. */
KERNEL void sum_spans(global const ELEMENT *x, ulong x_start, long incx, ulong x_stride,
                      global const ELEMENT *y, ulong y_start, long incy, ulong y_stride, ulong n,
                      uint span, uint spans, float addend, global number *span_sums,
                      global uint *arrivals, global RESULT *results, ulong results_offset)
{
    local number sums[GROUP_SIZE];
    const uint which = (uint)get_group_id(0) / spans;
    const ulong first = (ulong)((uint)get_group_id(0) % spans) * span;
    x += PARTS * (x_start + which * x_stride + first * incx);
    y += PARTS * (y_start + which * y_stride + first * incy);
    number sum = sum_span(x, PARTS * incx, y, PARTS * incy, min((ulong)span, n - first));
    sum = sum_over_group(sum, sums);
    if (item_id() == 0 && spans > 1)
        span_sums[get_group_id(0)] = sum;

    bool has_total = spans == 1;
#if HAS_DEVICE_FENCE
    local uint is_last;
    if (spans > 1 && arrives_last(&arrivals[which], spans, &is_last)) {
        sum = sum_of_spans(span_sums + which * spans, spans, sums);
        has_total = true;
    }
#endif
    if (item_id() == 0 && has_total)
        store_result(sum, addend, results, results_offset + which);
}

/* For many dots too short to share out: a work-item does `each` of them by itself. */
KERNEL void sum_tiny_dots(global const ELEMENT *x, ulong x_start, long incx, ulong x_stride,
                          global const ELEMENT *y, ulong y_start, long incy, ulong y_stride, uint n,
                          ulong dots, uint each, float addend, global RESULT *results,
                          ulong results_offset)
{
    const ulong first = get_global_id(0) * each;
    for (ulong which = first; which < min(first + each, dots); which++) {
        const number sum =
            sum_singly(x + PARTS * (x_start + which * x_stride), PARTS * incx,
                       y + PARTS * (y_start + which * y_stride), PARTS * incy, 0, 1, n);
        store_result(sum, addend, results, results_offset + which);
    }
}

/* One group for each dot, where sum_spans has no way to finish the job. */
KERNEL void sum_totals(global const number *span_sums, uint spans, float addend,
                       global RESULT *results, ulong results_offset)
{
    local number sums[GROUP_SIZE];
    const number sum = sum_of_spans(span_sums + get_group_id(0) * spans, spans, sums);
    if (item_id() == 0)
        store_result(sum, addend, results, results_offset + get_group_id(0));
}
