#include <classay/ref/reduce.h>

#include <criterion/criterion.h>
#include <math.h>

TestSuite(reduce_oracle, .timeout = 60);

Test(reduce_oracle, joins_only_adjacent_keys)
{
    const int32_t keys[] = {1, 3, 3, 3, 2, 2, 1};
    const int32_t values[] = {9, 8, -7, 6, INT32_MAX, 2, 3};
    const int32_t expected[][4] = {[CLASSAY_SUM] = {9, 7, INT32_MIN + 1, 3},
                                   [CLASSAY_MIN] = {9, -7, 2, 3},
                                   [CLASSAY_MAX] = {9, 8, INT32_MAX, 3},
                                   [CLASSAY_FIRST] = {9, 8, INT32_MAX, 3}};
    for (classay_reduce_op op = 0; op < CLASSAY_REDUCE_OP_COUNT; op++) {
        int32_t out_keys[7];
        int32_t out_values[7];
        const classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_I32, op, 7};
        cr_assert_eq(classay_ref_reduce(&problem, keys, values, out_keys, out_values), 4);
        cr_expect_arr_eq(out_keys, ((int32_t[]){1, 3, 2, 1}), sizeof expected[op]);
        cr_expect_arr_eq(out_values, expected[op], sizeof expected[op]);
    }
}

static void append_digit(classay_type type, void *earlier, const void *later)
{
    *(int32_t *)earlier = 10 * *(int32_t *)earlier + *(const int32_t *)later;
}

Test(reduce_oracle, applies_a_custom_operator_from_left_to_right)
{
    const int32_t keys[] = {1, 1, 1, 2, 1, 1};
    const int32_t values[] = {1, 2, 3, 4, 5, 6};
    int32_t out_keys[6];
    int32_t out_values[6];
    const classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_I32, CLASSAY_CUSTOM, 6,
                                            &(classay_reduce_operator){NULL, append_digit}};
    cr_assert_eq(classay_ref_reduce(&problem, keys, values, out_keys, out_values), 3);
    cr_expect_arr_eq(out_values, ((int32_t[]){123, 4, 56}), sizeof(int32_t[3]));
}

Test(reduce_oracle, uses_all_64_bits_and_no_sign_where_there_is_none)
{
    const uint64_t keys[] = {5, 5, 5 + (UINT64_C(1) << 40)};
    const uint64_t values[] = {UINT64_MAX, 1, 4};
    uint64_t out_keys[3];
    uint64_t out_values[3];
    const classay_reduce_problem problem = {CLASSAY_U64, CLASSAY_U64, CLASSAY_MIN, 3};
    cr_assert_eq(classay_ref_reduce(&problem, keys, values, out_keys, out_values), 2);
    cr_expect_eq(out_values[0], 1);
    cr_expect_eq(out_keys[1], keys[2]);
}

Test(reduce_oracle, real_sums_are_exact_and_nan_loses_comparisons)
{
    const int32_t keys[] = {0, 0, 0, 1, 1, 2};
    const float values[] = {1e30F, 1, -1e30F, NAN, 5, NAN};
    int32_t out_keys[6];
    float out[6];
    classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_F32, CLASSAY_SUM, 6};
    classay_ref_reduce(&problem, keys, values, out_keys, out);
    cr_expect(out[0] == 1 && isnan(out[1]) && isnan(out[2]));
    problem.op = CLASSAY_MAX;
    classay_ref_reduce(&problem, keys, values, out_keys, out);
    cr_expect(out[0] == 1e30F && out[1] == 5 && isnan(out[2]));
    problem.n = 0;
    cr_expect_eq(classay_ref_reduce(&problem, NULL, NULL, NULL, NULL), 0);
}
