/* A GPU divides slowly. But there are only five totals to divide by, and in a world that is not
 * wild their reciprocals give the same bits, with no mean to clamp. docs/tolerances.md says why. */

/* Sums and totals are both multiplied by this, so that no remainder underflows. */
INLINE float scale_for(bool is_wild)
{
    return is_wild ? 1.0f : 0x1p64f;
}

/* A total and its reciprocal, which is NaN for a fixed cell and zero for an insulator. */
typedef float2 divisor;

typedef struct {
    float4 total, reciprocal;
} divisors;

INLINE void fill_divisors(local divisor by_role[ROLE_COUNT], weights weight, bool is_wild)
{
    for (int i = item_id(); i < ROLE_COUNT; i += GROUP_SIZE) {
        const int role = i * ROLE_UNIT;
        const float total = total_weight(weight, (int4)i).x * scale_for(is_wild);
        const float reciprocal = role == ROLE_FIXED       ? NAN
                                 : role == ROLE_INSULATOR ? 0.0f
                                 : is_wild                ? 1.0f
                                                          : 1.0f / total;
        by_role[i] = (divisor)(total, reciprocal);
    }
    group_barrier();
}

/* `packed` is four roles, a byte each. */
INLINE divisors look_up(local const divisor by_role[ROLE_COUNT], uint packed)
{
    local const char *table = (local const char *)by_role;
    const uchar4 role = as_uchar4(packed);
    const divisor a = *(local const divisor *)(table + role.x);
    const divisor b = *(local const divisor *)(table + role.y);
    const divisor c = *(local const divisor *)(table + role.z);
    const divisor d = *(local const divisor *)(table + role.w);
    const divisors four = {(float4)(a.x, b.x, c.x, d.x), (float4)(a.y, b.y, c.y, d.y)};
    return four;
}

/* Lane by lane, because a GPU's compiler spends twice as much on a choice between vectors. */
INLINE float4 choose(int4 condition, float4 then, float4 otherwise)
{
    return (float4)(condition.x ? then.x : otherwise.x, condition.y ? then.y : otherwise.y,
                    condition.z ? then.z : otherwise.z, condition.w ? then.w : otherwise.w);
}

INLINE int4 are_fixed(divisors by)
{
    return by.reciprocal != by.reciprocal;
}

INLINE int4 are_insulators(divisors by)
{
    return by.reciprocal == 0.0f;
}

/* An insulator's mean is zero. */
INLINE float4 mean_of(float4 scaled_sum, divisors by, bool is_wild)
{
    if (is_wild)
        return choose(are_insulators(by), 0.0f, clamped_mean(scaled_sum, by.total));
    const float4 estimate = scaled_sum * by.reciprocal;
    const float4 remainder = fma(-estimate, by.total, scaled_sum);
    return fma(remainder, by.reciprocal, estimate);
}
