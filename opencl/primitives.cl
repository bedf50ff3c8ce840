/* Goes in front of every kernel file. The host defines GROUP_SIZE, the work-items in a group, and
 * CPU_SHAPE, where a group is one work-item. */
#ifndef GROUP_SIZE
#define GROUP_SIZE 64
#define CPU_SHAPE 0
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

/* Inlining turns constant arguments into specialised code and keeps small arrays in registers. */
#ifdef UNOPTIMISED
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif

/* JOIN(float, LANES) is float4 when LANES is 4. */
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

INLINE uint item_id(void)
{
    return GROUP_SIZE > 1 ? get_local_id(0) : 0;
}

/* A group of one needs neither barriers nor local atomics, which are slow on a CPU. */
INLINE void group_barrier(void)
{
#if GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE uint local_add(local uint *counter, uint amount)
{
#if GROUP_SIZE > 1
    return atomic_add(counter, amount);
#else
    return (*counter += amount) - amount;
#endif
}

INLINE uint local_swap(local uint *place, uint value)
{
#if GROUP_SIZE > 1
    return atomic_xchg(place, value);
#else
    const uint old = *place;
    *place = value;
    return old;
#endif
}

/* A GPU moves a vector in one instruction only through an aligned pointer to the vector type.
 * A CPU can at any address, through a packed struct; PoCL's vload would take it apart. */
#if CPU_SHAPE
#define VECTOR_AT(space, type, lanes, pointer) \
    (((space struct __attribute__((packed)) { JOIN(type, lanes) vector; } *)(pointer))->vector)
#define CAN_MOVE_VECTORS(lanes, pointer) true
#else
#define CAN_MOVE_VECTORS(lanes, pointer) ((size_t)(pointer) % ((lanes) * sizeof *(pointer)) == 0)
#define VECTOR_AT(space, type, lanes, pointer) (*(space JOIN(type, lanes) *)(pointer))
#endif
#define LOAD_VECTOR(type, lanes, pointer) VECTOR_AT(global const, type, lanes, pointer)
#define STORE_VECTOR(type, lanes, pointer, value) \
    (VECTOR_AT(global, type, lanes, pointer) = (value))
