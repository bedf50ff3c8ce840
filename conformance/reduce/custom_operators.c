#include "custom_operators.h"

#include <string.h>

/* A value is the map x -> a x + b, with a in its upper half and b in its lower, and combining
 * applies one map after the other. Taking a to be odd keeps every item of a long run in its result.
 */
static const char affine_source[] = "VALUE combine(VALUE earlier, VALUE later)\n"
                                    "{\n"
                                    "    const uint bits = 4 * sizeof(VALUE);\n"
                                    "    const VALUE a = later >> bits | 1;\n"
                                    "    const VALUE b = (a * earlier + later) << bits >> bits;\n"
                                    "    return a * (earlier >> bits | 1) << bits | b;\n"
                                    "}\n";

static uint64_t compose(uint64_t earlier, uint64_t later, unsigned bits)
{
    const uint64_t modulus = UINT64_C(1) << bits;
    const uint64_t a[] = {earlier / modulus | 1, later / modulus | 1};
    const uint64_t b[] = {earlier % modulus, later % modulus};
    return a[1] * a[0] % modulus * modulus + (a[1] * b[0] + b[1]) % modulus;
}

static void combine_affine(classay_type type, void *earlier, const void *later)
{
    if (classay_type_size(type) == 4)
        *(uint32_t *)earlier =
            (uint32_t)compose(*(uint32_t *)earlier, *(const uint32_t *)later, 16);
    else
        *(uint64_t *)earlier = compose(*(uint64_t *)earlier, *(const uint64_t *)later, 32);
}

static void combine_last(classay_type type, void *earlier, const void *later)
{
    memcpy(earlier, later, classay_type_size(type));
}

const char *const custom_operator_names[] = {"affine", "last", NULL};

const classay_reduce_operator custom_operators[] = {
    [AFFINE_OPERATOR] = {affine_source, combine_affine},
    [LAST_OPERATOR] = {"VALUE combine(VALUE earlier, VALUE later) { return later; }", combine_last},
};
