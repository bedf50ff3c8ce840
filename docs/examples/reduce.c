/* Reduce by key on host arrays, with an operator of your own. */
#include <classay/classay.h>

#include <stdio.h>

enum { N = 6 };

int main(void)
{
    const int32_t keys[N] = {7, 7, 7, 2, 7, 7};
    const int32_t values[N] = {2, 3, 4, 5, 6, 7};
    const classay_reduce_operator product = {
        .source = "VALUE combine(VALUE earlier, VALUE later) { return earlier * later; }"};
    const classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_I32, CLASSAY_CUSTOM, N, &product};

    int32_t out_keys[N];
    int32_t products[N];
    uint64_t runs = 0;
    classay_error error;
    classay_handle *handle;
    if (classay_open(NULL, NULL, &handle, &error) != CLASSAY_OK ||
        classay_reduce_host(handle, &problem, keys, values, out_keys, products, &runs, &error) !=
            CLASSAY_OK)
        fprintf(stderr, "%s\n", error.message);
    classay_destroy(handle);

    for (uint64_t i = 0; i < runs; i++)
        printf("key %d: %d\n", out_keys[i], products[i]);
    return !(runs == 3 && products[0] == 24 && products[1] == 5 && products[2] == 42);
}
