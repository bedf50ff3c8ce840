/* Kernels that each do one thing as fast as the device can. A group takes `turns` strides of each
 * of two arrays. */
#if CPU_SHAPE
typedef uint16 words;
typedef JOIN(float, LANES) reals;
#else
typedef uint4 words;
typedef float reals;
#endif
#ifndef AT_ONCE
#define AT_ONCE 4
#endif
#define CHAINS 12
#define MULTIPLYING_CHAINS 8

#define FOR_EACH_VECTOR(i)                                                               \
    for (size_t turn = 0; turn < turns; turn++)                                          \
    _Pragma("unroll") for (size_t next = 0,                                              \
                           i = (get_group_id(0) * turns + turn) * AT_ONCE * GROUP_SIZE + \
                               item_id();                                                \
                           next < AT_ONCE; next++, i += GROUP_SIZE)

KERNEL void nothing(global uint *answer)
{
    if (item_id() == 0)
        *answer = 1;
}

/* Zeros would be kinder to the memory than real data. */
KERNEL void fill(global words *a, global words *b, uint turns, global uint *answer)
{
    FOR_EACH_VECTOR(i)
    a[i] = b[i] = (uint)i * 0x9e3779b9U;
}

KERNEL void read_both(global const words *a, global const words *b, uint turns,
                      global words *answer)
{
    words sum = 0;
    FOR_EACH_VECTOR(i)
    sum += a[i] ^ b[i];
    if (sum.x == 1)
        *answer = sum;
}

KERNEL void copy(global const words *restrict a, global words *restrict b, uint turns,
                 global uint *answer)
{
    FOR_EACH_VECTOR(i)
    b[i] = a[i];
}

/* Half of the instructions are plain additions, for which some CPUs have units of their own. */
KERNEL void multiply_and_add(float factor, uint turns, global reals *answer)
{
    reals chains[CHAINS];
#pragma unroll
    for (uint i = 0; i < CHAINS; i++)
        chains[i] = i + item_id();
#pragma unroll 16
    for (uint turn = 0; turn < turns; turn++) {
#pragma unroll
        for (uint i = 0; i < CHAINS; i++)
            chains[i] =
                i < MULTIPLYING_CHAINS ? chains[i] * factor + 1 : chains[i] + factor + factor;
    }
#pragma unroll
    for (uint i = 1; i < CHAINS; i++)
        chains[0] += chains[i];
    if (factor < 0)
        *answer = chains[0];
}
