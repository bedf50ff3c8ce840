/* Parameters, nonces and the encoding of solutions: what any solver's caller needs. */
#include <classay/ref/equihash.h>

#include <inttypes.h>
#include <string.h>

classay_status classay_equihash_check_params(const classay_equihash_params *params,
                                             classay_error *error)
{
    static const uint32_t in_use[][2] = {{48, 5}, {96, 5}, {144, 5}, {192, 7}, {200, 9}};
    for (size_t i = 0; i < sizeof in_use / sizeof *in_use; i++)
        if (params->n == in_use[i][0] && params->k == in_use[i][1])
            return CLASSAY_OK;
    return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                        "the Equihash parameters %" PRIu32 ",%" PRIu32
                        " are not one of 48,5 96,5 144,5 192,7 200,9",
                        params->n, params->k);
}

void classay_equihash_step_nonce(uint8_t nonce[CLASSAY_EQUIHASH_NONCE_SIZE], uint64_t steps)
{
    for (size_t i = 0; i < CLASSAY_EQUIHASH_NONCE_SIZE; i++) {
        const uint64_t sum = nonce[i] + steps % 256;
        nonce[i] = (uint8_t)sum;
        steps = steps / 256 + sum / 256;
    }
}

static bool precedes(const uint32_t *a, const uint32_t *b, size_t length)
{
    size_t i = 0;
    while (i < length - 1 && a[i] == b[i])
        i++;
    return a[i] < b[i];
}

/* An insertion sort: a nonce has few solutions, and qsort cannot be told their length. */
void classay_equihash_sort(const classay_equihash_params *params, uint32_t *solutions, size_t count)
{
    const size_t length = classay_equihash_index_count(params);
    const size_t bytes = length * sizeof *solutions;
    for (size_t i = 1; i < count; i++) {
        uint32_t moved[CLASSAY_EQUIHASH_MAX_INDICES];
        uint32_t *place = solutions + i * length;
        memcpy(moved, place, bytes);
        for (; place > solutions && precedes(moved, place - length, length); place -= length)
            memcpy(place, place - length, bytes);
        memcpy(place, moved, bytes);
    }
}

size_t classay_equihash_encoded_size(const classay_equihash_params *params)
{
    return classay_equihash_index_count(params) * (classay_equihash_digit_bits(params) + 1) / 8;
}

void classay_equihash_encode(const classay_equihash_params *params, const uint32_t *indices,
                             uint8_t *encoded)
{
    const size_t width = classay_equihash_digit_bits(params) + 1;
    const size_t size = classay_equihash_encoded_size(params);
    memset(encoded, 0, size);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        const uint32_t value = indices[bit / width] >> (width - 1 - bit % width) & 1;
        encoded[bit / 8] |= (uint8_t)(value << (7 - bit % 8));
    }
}

void classay_equihash_decode(const classay_equihash_params *params, const uint8_t *encoded,
                             uint32_t *indices)
{
    const size_t width = classay_equihash_digit_bits(params) + 1;
    for (size_t i = 0; i < classay_equihash_index_count(params); i++) {
        indices[i] = 0;
        for (size_t bit = i * width; bit < (i + 1) * width; bit++)
            indices[i] = 2 * indices[i] + ((uint32_t)encoded[bit / 8] >> (7 - bit % 8) & 1);
    }
}
