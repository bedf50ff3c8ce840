/* Goes in front of every kernel file. The host defines GROUP_SIZE, the work-items in a group, and
 * CPU_SHAPE, where a group is one work-item. */
#ifndef GROUP_SIZE
#define GROUP_SIZE 64
#define CPU_SHAPE 0
#define HAS_PTX 0            /* NVIDIA's driver takes its own assembly language inline */
#define HAS_CLANG_BUILTINS 0 /* as PoCL does on a CPU */
#endif

#define HAS_DEVICE_FENCE (HAS_PTX || HAS_CLANG_BUILTINS)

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

/* A group of one needs neither barriers nor atomics, which are slow on a CPU. */
INLINE void group_barrier(void)
{
#if GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* A board is the few words on which a work-group uses atomics. It lies in local memory, unless the
 * host sets LOCAL_ATOMICS to 0 for a device that only emulates those. Each group then has a board
 * of its own in a global buffer. */
#ifndef LOCAL_ATOMICS
#define LOCAL_ATOMICS 1
#endif

#if LOCAL_ATOMICS
#define BOARD local
#define BOARD_FENCE CLK_LOCAL_MEM_FENCE
#define DECLARE_BOARD(name, words, buffer) local uint name[words]
#else
#define BOARD volatile global
#define BOARD_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define DECLARE_BOARD(name, words, buffer) \
    BOARD uint *name = buffer + (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * (words)
#endif

INLINE void board_barrier(void)
{
#if GROUP_SIZE > 1
    barrier(BOARD_FENCE);
#endif
}

/* These two return what was there before. */
INLINE uint board_add(BOARD uint *counter, uint amount)
{
#if GROUP_SIZE > 1
    return atomic_add(counter, amount);
#else
    return (*counter += amount) - amount;
#endif
}

INLINE uint board_swap(BOARD uint *place, uint value)
{
#if GROUP_SIZE > 1
    return atomic_xchg(place, value);
#else
    const uint old = *place;
    *place = value;
    return old;
#endif
}

/* Reads a word that another work-group may be writing with an atomic. */
INLINE uint peek(volatile global uint *word)
{
#if HAS_PTX
    return *word;
#else
    return atomic_or(word, 0);
#endif
}

/* The same as atomic_inc, for one work-item of a group. NVIDIA's compiler would share that among a
 * team, and wait for its result at once. A limit that is never reached keeps it from doing so. */
INLINE uint take_ticket(volatile global uint *counter)
{
#if HAS_PTX
    uint ticket;
    __asm__ volatile("atom.global.inc.u32 %0, [%1], 0xfffffffe;" : "=r"(ticket) : "l"(counter));
    return ticket;
#else
    return atomic_inc(counter);
#endif
}

#if HAS_DEVICE_FENCE
/* OpenCL C 1.2 has none: its mem_fence need order nothing beyond the work-group. */
INLINE void device_fence(void)
{
#if HAS_PTX
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

/* True in the last of `groups` to get here, which then sees all that the others wrote. That saves
 * the launch of a finishing kernel. The counter starts and ends at zero. */
INLINE bool arrives_last(volatile global uint *arrivals, uint groups, local uint *is_last)
{
#if GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
    if (item_id() == 0) {
        device_fence();
        *is_last = atomic_inc(arrivals) == groups - 1;
        if (*is_last) {
            *arrivals = 0;
            device_fence();
        }
    }
    group_barrier();
    return *is_last;
}
#endif

/* Asks a CPU for the cache line a page past an address, which need not be in any buffer. */
INLINE void fetch_ahead(global const void *place)
{
#if HAS_CLANG_BUILTINS /* PoCL's own prefetch does nothing */
    __builtin_prefetch((const void *)((size_t)place + 4096));
#endif
}

#if HAS_PTX && GROUP_SIZE >= 32
#define HAS_SHUFFLE 1

/* The word of the work-item `reach` places before this one, in the same team of 32. */
INLINE uint shuffle_up(uint word, uint reach)
{
    __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(reach));
    return word;
}
#else
#define HAS_SHUFFLE 0
#endif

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
