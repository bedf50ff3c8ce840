/* A GPU divides slowly. But there are only five totals to divide by, and in a world that is not
 * wild their reciprocals give the same bits, with no mean to clamp. docs/tolerances.md says why. */

/* Sums and totals are both multiplied by this, so that no remainder underflows. */
INLINE float scale_for(bool is_wild)
{
    return is_wild ? 1.0f : 0x1p64f;
}

/* A reciprocal that is NaN marks the roles that keep their temperature. */
typedef struct __attribute__((aligned(8))) {
    float total, reciprocal;
} divisor;

typedef struct {
    float4 total, reciprocal;
} divisors;

INLINE void fill_divisors(local divisor by_role[ROLE_COUNT], weights weight, bool is_wild)
{
    for (int role = item_id(); role < ROLE_COUNT; role += GROUP_SIZE) {
        const float total = total_weight(weight, (int4)role).x * scale_for(is_wild);
        by_role[role].total = total;
        by_role[role].reciprocal = role >= ROLE_FIXED ? NAN : is_wild ? 1.0f : 1.0f / total;
    }
    group_barrier();
}

/* Four roles in one register, each as the offset in bytes of its divisor. */
typedef uint offsets;
#define ALL_OPEN (ROLE_OPEN * 0x01010101 * (uint)sizeof(divisor))

INLINE offsets offsets_of(uchar4 role)
{
    return as_uint(role) * (uint)sizeof(divisor);
}

INLINE divisors look_up(local const divisor by_role[ROLE_COUNT], offsets packed)
{
    local const char *table = (local const char *)by_role;
    const divisor a = *(local const divisor *)(table + (packed & 0xff));
    const divisor b = *(local const divisor *)(table + (packed >> 8 & 0xff));
    const divisor c = *(local const divisor *)(table + (packed >> 16 & 0xff));
    const divisor d = *(local const divisor *)(table + (packed >> 24));
    const divisors four = {(float4)(a.total, b.total, c.total, d.total),
                           (float4)(a.reciprocal, b.reciprocal, c.reciprocal, d.reciprocal)};
    return four;
}

INLINE int4 are_kept(divisors by)
{
    return by.reciprocal != by.reciprocal;
}

INLINE float4 mean_of(float4 scaled_sum, divisors by, bool is_wild)
{
    if (is_wild)
        return clamped_mean(scaled_sum, by.total);
    const float4 estimate = scaled_sum * by.reciprocal;
    const float4 remainder = fma(-estimate, by.total, scaled_sum);
    return fma(remainder, by.reciprocal, estimate);
}
