#include "custom_operators.h"
#include "reduce_algorithm.h"
#include "sum_bound.h"
#include "text.h"

#include <math.h>

/* Run lengths: all the same; from 1 to twice that; or stretches of very short runs between runs of
 * any length up to that. */
enum { EVEN, RANDOM, BURSTS };
static const char *const pattern_names[] = {"even", "random", "bursts", NULL};

enum { INTEGERS, MANTISSAS, TINY, SPECIAL, BITS };
static const char *const data_names[] = {"integers", "mantissas", "tiny", "special", NULL};

static void plan_operator(trial *self, case_id *id, const char *name)
{
    classay_reduce_problem *problem = &self->work.reduce;
    const unsigned custom = index_of_name(name, custom_operator_names);
    if (!custom_operator_names[custom]) {
        problem->op = (classay_reduce_op)case_name(id, name, classay_reduce_op_names);
        return;
    }
    problem->op = CLASSAY_CUSTOM;
    problem->custom = &custom_operators[custom];
    self->work.custom_operator = custom;
    self->needed_claims = CLASSAY_CUSTOM_REDUCE;
    self->claims_in_words = "custom operators";
    if (custom == AFFINE_OPERATOR && problem->value_type != CLASSAY_U32 &&
        problem->value_type != CLASSAY_U64)
        case_id_refuse(id, "affine needs u32 or u64");
}

void reduce_plan(trial *self, case_id *id)
{
    classay_reduce_problem *problem = &self->work.reduce;
    g_auto(GStrv) flavour = g_strsplit(id->flavour, "-", 2);
    if (g_strv_length(flavour) == 2) {
        problem->value_type = case_name(id, flavour[0], classay_type_names);
        plan_operator(self, id, flavour[1]);
    } else {
        case_id_refuse(id, "\"%s\" is not a type and an operator such as i32-sum", id->flavour);
    }
    problem->key_type = case_choice(id, "keys", classay_type_names, CLASSAY_I32);
    if (classay_type_is_real(problem->key_type))
        case_id_refuse(id, "keys must have an integer type");
    problem->n = (uint64_t)case_integer(id, "n", 1000, 0, INT64_C(1) << 40);
    self->recipe.run_length = (uint64_t)case_integer(id, "runs", 16, 1, INT64_C(1) << 40);
    self->recipe.pattern = case_choice(id, "lengths", pattern_names, EVEN);
    self->recipe.has_poison_ends =
        case_choice(id, "ends", (const char *[]){"any", "poison", NULL}, 0);
    self->recipe.data = BITS;
    if (classay_type_is_real(problem->value_type))
        self->recipe.data = case_choice(id, "data", data_names,
                                        problem->op == CLASSAY_SUM     ? INTEGERS
                                        : problem->op == CLASSAY_FIRST ? BITS
                                                                       : MANTISSAS);

    const size_t key_size = classay_type_size(problem->key_type);
    const size_t value_size = classay_type_size(problem->value_type);
    trial_declare(self, REDUCE_KEYS, "keys", INPUT, problem->n, key_size);
    trial_declare(self, REDUCE_VALUES, "values", INPUT, problem->n, value_size);
    trial_declare(self, REDUCE_OUT_KEYS, "out_keys", OUTPUT, problem->n, key_size);
    trial_declare(self, REDUCE_OUT_VALUES, "out_values", OUTPUT, problem->n, value_size);
    trial_declare(self, REDUCE_COUNT, "count", ANSWER, 1, sizeof(uint64_t));
    self->operations = 4 * (double)problem->n;
    self->amount = (double)problem->n * 1e-9;
    self->demand.bytes_read = (double)problem->n * (double)(key_size + value_size);
    self->demand.is_one_pass = true;
    self->oracle_bytes = (double)problem->n * (double)(key_size + value_size) /
                         (self->recipe.pattern == BURSTS ? 1 : (double)self->recipe.run_length);
}

static uint64_t next_length(const trial *self, uint64_t start, random_source *source)
{
    const uint64_t length = self->recipe.run_length;
    if (self->recipe.pattern == EVEN)
        return length;
    if (self->recipe.pattern == RANDOM)
        return 1 + random_below(source, 2 * length - 1);
    const uint64_t longest = start / length % 3 == 0 ? 2 : (length >> random_below(source, 8)) + 1;
    return 1 + random_below(source, longest);
}

/* Keys come back, differ in one bit, and take the values that implementations use as markers. */
static uint64_t next_key(uint64_t key, unsigned bits, random_source *source)
{
    const uint64_t all_ones = UINT64_MAX >> (64 - bits);
    const uint64_t bit = UINT64_C(1) << random_below(source, bits);
    const uint64_t choices[] = {0,    all_ones, all_ones / 2, all_ones / 2 + 1,
                                ~key, key + 1,  key ^ bit,    random_bits(source)};
    const uint64_t next = choices[random_below(source, G_N_ELEMENTS(choices))] & all_ones;
    return next != key ? next : key ^ 1;
}

static void store_bits(classay_type type, void *array, size_t i, uint64_t bits)
{
    if (classay_type_size(type) == 4)
        ((uint32_t *)array)[i] = (uint32_t)bits;
    else
        ((uint64_t *)array)[i] = bits;
}

static double next_real(const trial *self, uint64_t run_length, random_source *source)
{
    static const float specials[] = {NAN, NAN, NAN, INFINITY, -INFINITY, 0.0F, -0.0F};
    const classay_type type = self->work.reduce.value_type;
    if (self->recipe.data == MANTISSAS)
        return random_mantissa(source, type);
    if (self->recipe.data == TINY)
        return random_integer(source, 16) * (type == CLASSAY_F32 ? 0x1p-140 : 0x1p-1065);
    if (self->recipe.data == SPECIAL && random_below(source, run_length + 1) < 2)
        return (double)specials[random_below(source, G_N_ELEMENTS(specials))];

    /* As large as lets every partial sum of the run be exact, or else mostly zero. */
    const double room = exact_integer_limit(type) / (double)run_length;
    if (room >= 1)
        return random_integer(source, (uint64_t)room);
    return random_below(source, (uint64_t)(2 / room)) == 0 ? random_integer(source, 1) : 0;
}

void reduce_fill(trial *self, random_source *source)
{
    const classay_reduce_problem *problem = &self->work.reduce;
    void *keys = trial_array(self, REDUCE_KEYS);
    void *values = trial_array(self, REDUCE_VALUES);
    uint64_t key = 0; /* the likeliest to be taken for "no key yet" */
    for (uint64_t start = 0, length; start < problem->n; start += length) {
        length = next_length(self, start, source);
        length = MIN(length, problem->n - start);
        /* With the guard zones' key, a run goes on for whoever reads past an end. */
        const bool is_poison_end =
            self->recipe.has_poison_ends && (start == 0 || start + length == problem->n);
        for (uint64_t i = start; i < start + length; i++) {
            store_bits(problem->key_type, keys, i,
                       is_poison_end ? POISON_WORD * UINT64_C(0x100000001) : key);
            if (self->recipe.data == BITS)
                store_bits(problem->value_type, values, i, random_bits(source));
            else
                classay_store_real(problem->value_type, values, i, next_real(self, length, source));
        }
        key = next_key(key, 8 * (unsigned)classay_type_size(problem->key_type), source);
    }
}
