#include "heat_text.h"

#include <classay/ref/heat.h>

#include "bytes.h"
#include "heat_format.h"

#include <math.h>

/* A temperature is a digit, a point and eight decimals. Those are handled as the eight bytes of one
 * word, with the first in the lowest. */
enum { TEMPERATURE_BYTES = 10, ONE = 100000000 };
#define IN_EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Halves the number's digits three times over, dividing all the parts at once. */
static uint64_t decimals_of(uint32_t number)
{
    const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return (tens | (twos - 10 * tens) << 8) + IN_EACH_BYTE('0');
}

static uint32_t number_of(uint64_t decimals)
{
    const uint64_t ones = decimals - IN_EACH_BYTE('0');
    const uint64_t twos = (10 * ones + (ones >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    const uint64_t fours = (100 * twos + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(10000 * fours + (fours >> 32));
}

/* Only from '0' to '9' is a byte's upper half 3 both before and after adding 6. */
static bool are_digits(uint64_t bytes)
{
    return (bytes & IN_EACH_BYTE(0xf0)) == IN_EACH_BYTE(0x30) &&
           ((bytes + IN_EACH_BYTE(6)) & IN_EACH_BYTE(0xf0)) == IN_EACH_BYTE(0x30);
}

char *classay_print_kinds(char *text, const uint8_t *kinds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *text++ = ' ';
        if (kinds[i] < 10)
            *text++ = (char)('0' + kinds[i]);
        else
            text += snprintf(text, MOST_CELL_BYTES - 1, "%d", kinds[i]);
    }
    return text;
}

char *classay_print_temperatures(char *text, const float *temperatures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double temperature = (double)temperatures[i];
        *text++ = ' ';
        if (signbit(temperature) || !(temperature <= 1)) {
            text += snprintf(text, MOST_CELL_BYTES - 1, "%.8f", temperature);
            continue;
        }
        /* The product has 43 bits, so it is exact. Adding 2^52 rounds it as printf does. */
        const uint32_t number = (uint32_t)(temperature * ONE + 0x1p52 - 0x1p52);
        text[0] = number == ONE ? '1' : '0';
        text[1] = '.';
        store_le64((uint8_t *)text + 2, decimals_of(number == ONE ? 0 : number));
        text += TEMPERATURE_BYTES;
    }
    return text;
}

size_t classay_scan_kinds(classay_text *text, uint8_t *kinds, size_t most)
{
    const char *at = text->at;
    const char *end = text->end;
    size_t count = 0;
    while (count < most && end - at > 1) {
        if (at[0] >= '0' && at[0] <= '0' + CLASSAY_INSULATOR && is_space(at[1])) {
            kinds[count++] = (uint8_t)(at[0] - '0');
            at += 2;
        } else if (is_space(at[0])) {
            at++;
        } else {
            break;
        }
    }
    text->at = at;
    return count;
}

size_t classay_scan_temperatures(classay_text *text, float *temperatures, size_t most)
{
    const char *at = text->at;
    const char *end = text->end;
    size_t count = 0;
    while (count < most && end - at > TEMPERATURE_BYTES) {
        const uint64_t decimals = load_le64((const uint8_t *)at + 2);
        const uint32_t fraction = number_of(decimals);
        if ((at[0] == '0' || (at[0] == '1' && fraction == 0)) && at[1] == '.' &&
            are_digits(decimals) && is_space(at[TEMPERATURE_BYTES])) {
            /* No such number is within 2^-44 of midway between two floats, relatively, so the
             * double's own error cannot change which is nearest. */
            temperatures[count++] = (float)((at[0] == '1' ? ONE : fraction) * 1e-8);
            at += TEMPERATURE_BYTES + 1;
        } else if (is_space(at[0])) {
            at++;
        } else {
            break;
        }
    }
    text->at = at;
    return count;
}
