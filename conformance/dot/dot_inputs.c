#include "dot_algorithm.h"
#include "dot_arrays.h"
#include "sum_bound.h"

#include <math.h>

enum { INTEGERS, MANTISSAS, TINY, HUGE_PRODUCTS, ONE_NAN, ONE_INFINITY, OPPOSED_INFINITIES };
static const char *const data_names[] = {"integers", "mantissas", "tiny",       "huge",
                                         "nan",      "infinity",  "infinities", NULL};

/* Returns the stride from each vector of the batch to the next. */
static uint64_t plan_vectors(trial *self, case_id *id, size_t which, const char *name,
                             const char *stride_key, int64_t increment)
{
    const classay_dot_problem *problem = &self->work.dot;
    const int64_t extent = (int64_t)MIN(classay_dot_extent(problem->n, increment), INT64_MAX);
    const uint64_t stride = (uint64_t)case_integer(id, stride_key, extent, 0, INT64_MAX);
    trial_declare(self, which, name, INPUT,
                  classay_dot_batch_extent(problem->n, increment, self->work.batch.count, stride),
                  classay_dot_element_size(problem->routine));
    return extent > 0 ? stride : 0; /* empty vectors have no array to stay inside */
}

void dot_plan(trial *self, case_id *id)
{
    classay_dot_problem *problem = &self->work.dot;
    problem->routine = case_name(id, id->flavour, classay_dot_routine_names);
    problem->n = case_integer(id, "n", 1000, -INT64_MAX, INT64_C(1) << 40);
    problem->incx = case_integer(id, "incx", 1, -INT64_MAX, INT64_MAX);
    problem->incy = case_integer(id, "incy", 1, -INT64_MAX, INT64_MAX);
    self->recipe.data = case_choice(id, "data", data_names, INTEGERS);

    if (self->recipe.data == HUGE_PRODUCTS && classay_dot_parts(problem->routine) == 2)
        case_id_refuse(id, "complex products that overflow with both signs have no one answer");

    /* By default the vectors of a batch follow each other with no gap. */
    const int64_t count = case_integer(id, "batch", 0, 1, INT32_MAX);
    self->work.is_batched = count > 0;
    classay_dot_batch *batch = &self->work.batch;
    batch->count = (uint64_t)MAX(count, 1);
    batch->x_stride = plan_vectors(self, id, DOT_X, "x", "stridex", problem->incx);
    batch->y_stride = plan_vectors(self, id, DOT_Y, "y", "stridey", problem->incy);
    trial_declare(self, DOT_RESULT, "result", ANSWER, batch->count,
                  classay_dot_result_size(problem->routine));

    const double parts = (double)classay_dot_parts(problem->routine);
    const double elements = fmax((double)problem->n, 0) * (double)batch->count;
    const double size = (double)classay_dot_element_size(problem->routine);
    self->needed_claims = parts == 2 ? CLASSAY_COMPLEX_DOT : 0;
    self->claims_in_words = "complex dots";
    self->operations = elements * parts * parts + 100 * (double)(batch->count - 1);
    self->amount = elements * 2 * size * 1e-9;
    for (size_t which = DOT_X; which <= DOT_Y; which++)
        self->demand.bytes_read += size * fmin(elements, (double)self->work.arrays[which].count);
    self->demand.is_one_pass = true;
}

/* Integers are as large as lets every partial sum be exact. Where even ones are too large, most of
 * one vector is zero. */
static void fill_vector(const trial *self, size_t which, uint64_t dot, random_source *source)
{
    const classay_dot_problem *problem = &self->work.dot;
    const classay_type type = classay_dot_vector_type(problem->routine);
    const int64_t parts = (int64_t)classay_dot_parts(problem->routine);
    const int64_t increment = which == DOT_X ? problem->incx : problem->incy;
    const double room = exact_integer_limit(classay_dot_sum_type(problem->routine)) /
                        (fmax((double)problem->n, 0) * (double)parts +
                         (problem->routine == CLASSAY_SDSDOT ? 8 : 0));
    const uint64_t most = (uint64_t)fmax(1, fmin(sqrt(room), exact_integer_limit(type)));
    const bool is_sparse = room < 1 && which == (problem->incx != 0 ? DOT_X : DOT_Y);
    const uint64_t one_in = is_sparse ? (uint64_t)(2 / room) : 1;
    const double tiny = which == DOT_Y ? 1 : type == CLASSAY_F32 ? 0x1p-140 : 0x1p-1065;
    const double huge = type == CLASSAY_F32 ? 0x1p70 : 0x1p520;

    const int64_t count = parts * (increment == 0 ? problem->n > 0 : MAX(problem->n, 0));
    void *vector = dot_vector(self, which, dot);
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
        classay_store_real(type, vector, dot_place(problem, which, i / parts, (size_t)(i % parts)),
                           value);
    }
}

static void set_term(const trial *self, int64_t i, double x)
{
    const classay_dot_problem *problem = &self->work.dot;
    const classay_type type = classay_dot_vector_type(problem->routine);
    classay_store_real(type, trial_array(self, DOT_X), dot_place(problem, DOT_X, i, 0), x);
    classay_store_real(type, trial_array(self, DOT_Y), dot_place(problem, DOT_Y, i, 0), 1);
}

void dot_fill(trial *self, random_source *source)
{
    classay_dot_problem *problem = &self->work.dot;
    const unsigned data = self->recipe.data;
    if (problem->routine == CLASSAY_SDSDOT && data != TINY)
        problem->addend = (float)(data == MANTISSAS ? random_mantissa(source, CLASSAY_F32)
                                                    : random_integer(source, 8));
    for (uint64_t dot = 0; dot < self->work.batch.count; dot++) {
        fill_vector(self, DOT_X, dot, source);
        fill_vector(self, DOT_Y, dot, source);
    }
    if (data < ONE_NAN || problem->n <= 0)
        return;
    const int64_t place = (int64_t)random_below(source, (uint64_t)problem->n);
    set_term(self, place, (double)(data == ONE_NAN ? NAN : -INFINITY));
    if (data == OPPOSED_INFINITIES)
        set_term(self, (place + problem->n / 2) % problem->n, (double)INFINITY);
}
