#include "algorithm.h"
#include "sum_bound.h"

#include <math.h>

enum { INTEGERS, MANTISSAS, TINY, HUGE_PRODUCTS, ONE_NAN, ONE_INFINITY, OPPOSED_INFINITIES };
static const char *const data_names[] = {"integers", "mantissas", "tiny",       "huge",
                                         "nan",      "infinity",  "infinities", NULL};

void dot_plan(trial *self, case_id *id, const equihash_vectors *vectors)
{
    (void)vectors;
    classay_dot_problem *problem = &self->work.dot;
    problem->routine = case_name(id, id->flavour, classay_dot_routine_names);
    problem->n = case_integer(id, "n", 1000, -INT64_MAX, INT64_C(1) << 40);
    problem->incx = case_integer(id, "incx", 1, -INT64_MAX, INT64_MAX);
    problem->incy = case_integer(id, "incy", 1, -INT64_MAX, INT64_MAX);
    self->recipe.data = case_choice(id, "data", data_names, INTEGERS);

    const size_t size = classay_type_size(classay_dot_vector_type(problem->routine));
    trial_declare(self, DOT_X, "x", INPUT, classay_dot_extent(problem->n, problem->incx), size);
    trial_declare(self, DOT_Y, "y", INPUT, classay_dot_extent(problem->n, problem->incy), size);
    trial_declare(self, DOT_RESULT, "result", ANSWER, 1,
                  classay_type_size(classay_dot_result_type(problem->routine)));
    self->operations = fmax((double)problem->n, 0);
    self->amount = self->operations * 2 * (double)size * 1e-9;
}

/* Integers are as large as lets every partial sum be exact. Where even ones are too large, most of
 * one vector is zero. */
static void fill_vector(const trial *self, size_t which, int64_t increment, random_source *source)
{
    const classay_dot_problem *problem = &self->work.dot;
    const classay_type type = classay_dot_vector_type(problem->routine);
    const double room = exact_integer_limit(classay_dot_sum_type(problem->routine)) /
                        (self->operations + (problem->routine == CLASSAY_SDSDOT ? 8 : 0));
    const uint64_t most = (uint64_t)fmax(1, fmin(sqrt(room), exact_integer_limit(type)));
    const bool is_sparse = room < 1 && which == (problem->incx != 0 ? DOT_X : DOT_Y);
    const uint64_t one_in = is_sparse ? (uint64_t)(2 / room) : 1;
    const double tiny = which == DOT_Y ? 1 : type == CLASSAY_F32 ? 0x1p-140 : 0x1p-1065;
    const double huge = type == CLASSAY_F32 ? 0x1p70 : 0x1p520;

    const int64_t count = increment == 0 ? problem->n > 0 : problem->n;
    void *vector = trial_array(self, which);
    for (int64_t i = 0; i < count; i++) {
        double value;
        if (self->recipe.data == MANTISSAS)
            value = random_mantissa(source, type);
        else if (self->recipe.data == TINY)
            value = tiny * random_integer(source, 16);
        else if (self->recipe.data == HUGE_PRODUCTS)
            value = huge * fabs(random_mantissa(source, type));
        else if (one_in == 1 || i < 64 || i >= count - 64 || random_below(source, one_in) == 0)
            value = random_integer(source, most);
        else
            value = 0;
        classay_store_real(type, vector, classay_dot_index(count, increment, i), value);
    }
}

static void set_term(const trial *self, int64_t i, double x)
{
    const classay_dot_problem *problem = &self->work.dot;
    const classay_type type = classay_dot_vector_type(problem->routine);
    classay_store_real(type, trial_array(self, DOT_X),
                       classay_dot_index(problem->n, problem->incx, i), x);
    classay_store_real(type, trial_array(self, DOT_Y),
                       classay_dot_index(problem->n, problem->incy, i), 1);
}

void dot_fill(trial *self, random_source *source)
{
    classay_dot_problem *problem = &self->work.dot;
    const unsigned data = self->recipe.data;
    if (problem->routine == CLASSAY_SDSDOT && data != TINY)
        problem->addend = (float)(data == MANTISSAS ? random_mantissa(source, CLASSAY_F32)
                                                    : random_integer(source, 8));
    fill_vector(self, DOT_X, problem->incx, source);
    fill_vector(self, DOT_Y, problem->incy, source);
    if (data < ONE_NAN || problem->n <= 0)
        return;
    const int64_t place = (int64_t)random_below(source, (uint64_t)problem->n);
    set_term(self, place, (double)(data == ONE_NAN ? NAN : -INFINITY));
    if (data == OPPOSED_INFINITIES)
        set_term(self, (place + problem->n / 2) % problem->n, (double)INFINITY);
}
