/* Each work-group sums one span of the vectors, and one more group sums the spans. No step depends
 * on timing, so the same call always gives the same bits. */
#ifndef ELEMENT
#define ELEMENT float
#define SUM float
#define RESULT float
#define LANES 4
#define CHAINS 4 /* independent sums per work-item, so that several loads are in flight */
#endif

typedef JOIN(SUM, LANES) sum_vector;
#define LOAD_WIDENED(pointer) JOIN(convert_, JOIN(SUM, LANES))(LOAD_VECTOR(ELEMENT, LANES, pointer))

/* The elements that a group consumes in one turn of the vector loop. */
#define STRIDE (GROUP_SIZE * LANES * CHAINS)

/* Only work-item 0 gets the total. */
INLINE SUM sum_over_group(SUM mine, local SUM *sums)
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

/* This work-item's share of `turns` whole strides. Neighbouring items read neighbouring vectors. */
INLINE SUM sum_strides(global const ELEMENT *x, global const ELEMENT *y, uint turns)
{
    sum_vector chains[CHAINS] = {0};
    for (uint turn = 0; turn < turns; turn++, x += STRIDE, y += STRIDE) {
#pragma unroll
        for (uint chain = 0; chain < CHAINS; chain++) {
            const uint i = (chain * GROUP_SIZE + item_id()) * LANES;
            chains[chain] += LOAD_WIDENED(x + i) * LOAD_WIDENED(y + i);
        }
    }

#pragma unroll
    for (uint chain = 1; chain < CHAINS; chain++)
        chains[0] += chains[chain];
    SUM lanes[LANES];
    JOIN(vstore, LANES)(chains[0], 0, lanes);
    SUM sum = 0;
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

/* Element i of x is x[x_start + i * incx]. A lone group writes the result itself. */
KERNEL void sum_spans(global const ELEMENT *x, ulong x_start, long incx, global const ELEMENT *y,
                      ulong y_start, long incy, ulong n, uint span, float addend,
                      global SUM *span_sums, global RESULT *result, ulong result_offset)
{
    local SUM sums[GROUP_SIZE];
    const ulong first = (ulong)get_group_id(0) * span;
    const uint count = min((ulong)span, n - first);
    x += x_start + first * incx;
    y += y_start + first * incy;

    const bool in_vectors =
        incx == 1 && incy == 1 && CAN_MOVE_VECTORS(LANES, x) && CAN_MOVE_VECTORS(LANES, y);
    const uint turns = in_vectors ? count / STRIDE : 0;
    SUM sum = sum_strides(x, y, turns);
#pragma unroll 8
    for (uint i = turns * STRIDE + item_id(); i < count; i += GROUP_SIZE)
        sum += (SUM)x[i * incx] * (SUM)y[i * incy];

    sum = sum_over_group(sum, sums);
    if (item_id() == 0) {
        if (get_num_groups(0) == 1)
            result[result_offset] = (RESULT)(addend + sum);
        else
            span_sums[get_group_id(0)] = sum;
    }
}

KERNEL void sum_totals(global const SUM *span_sums, ulong spans, float addend,
                       global RESULT *result, ulong result_offset)
{
    local SUM sums[GROUP_SIZE];
    SUM sum = 0;
#pragma unroll 8
    for (ulong i = item_id(); i < spans; i += GROUP_SIZE)
        sum += span_sums[i];
    sum = sum_over_group(sum, sums);
    if (item_id() == 0)
        result[result_offset] = (RESULT)(addend + sum);
}
