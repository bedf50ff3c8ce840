#include "operations.h"

#include <stdlib.h>
#include <string.h>

/* Enough for several work-groups, and for several passes over a world. */
enum { N = 140000, RUN = 1000, SIDE = 40, CELLS = SIDE * SIDE };
enum { FEW_NONCES = 3, NONCES_FOR_TWO_QUEUES = 130, MOST_SOLUTIONS = 512 };
enum { KEYS, VALUES, KINDS, BEFORE, OUT_KEYS, OUT_VALUES, COUNT, BUFFERS };

static const classay_dot_problem dot_problem = {CLASSAY_SDOT, N / 2, 1, 1, 0};
static const classay_dot_batch two_dots = {2, N / 2, 0};
static const classay_reduce_problem sums = {CLASSAY_I32, CLASSAY_F32, CLASSAY_SUM, N};
static const classay_heat_problem heating = {SIDE, SIDE, 0.1F, 1, 14};
static const classay_equihash_puzzle puzzle = {.params = {48, 5, "ZcashPoW"}};

typedef struct {
    size_t count;
    struct {
        uint64_t nonce_step;
        uint32_t indices[32];
    } list[MOST_SOLUTIONS];
} solutions;

typedef struct {
    double dots[2];
    uint64_t count;
    int32_t keys[N];
    float values[N]; /* or temperatures */
    solutions solved;
} outputs;

struct workbench {
    cl_command_queue queue;
    classay_buffer at[BUFFERS];
    cl_event ready, done;
    classay_events events;
    int32_t keys[N];
    float values[N], before[CELLS], after[CELLS];
    uint8_t kinds[CELLS];
    outputs expected, got;
};

cl_command_queue open_queue(cl_command_queue_properties properties)
{
    enum { SKIPPED = 77 };
    classay_device *devices;
    size_t count;
    size_t index;
    classay_error error;
    cl_command_queue queue = NULL;
    if (classay_list_devices(&devices, &count, &error) == CLASSAY_OK &&
        classay_choose_device(devices, count, getenv("CLASSAY_DEVICE"), &index, &error) ==
            CLASSAY_OK)
        classay_create_queue(&devices[index], properties, &queue, &error);
    free(devices);
    if (queue)
        return queue;
    puts(error.message);
    exit(error.status == CLASSAY_UNSUPPORTED ? SKIPPED : EXIT_FAILURE);
}

static bool collect(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    solutions *all = user;
    all->list[all->count].nonce_step = nonce_step;
    memcpy(all->list[all->count++].indices, indices, sizeof all->list->indices);
    return all->count < MOST_SOLUTIONS;
}

static void move(workbench *bench, size_t buffer, bool writes, void *host, size_t bytes)
{
    const cl_uint waits = bench->done != NULL;
    cl_mem memory = bench->at[buffer].memory;
    if (writes)
        clEnqueueWriteBuffer(bench->queue, memory, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
    else
        clEnqueueReadBuffer(bench->queue, memory, CL_TRUE, 0, bytes, host, waits,
                            waits ? &bench->done : NULL, NULL);
}

static bool spoil_outputs(workbench *bench, bool was_sound)
{
    clFinish(bench->queue);
    if (bench->done)
        clReleaseEvent(bench->done);
    bench->done = NULL;
    memset(&bench->got, 0, sizeof bench->got);
    for (size_t i = OUT_KEYS; i < BUFFERS; i++)
        move(bench, i, true, bench->got.values, sizeof(float[CELLS]));
    return was_sound;
}

workbench *workbench_new(cl_command_queue queue)
{
    workbench *bench = calloc(1, sizeof *bench);
    bench->queue = queue;
    for (int i = 0; i < N; i++) {
        bench->keys[i] = i / RUN;
        bench->values[i] = (float)(i % 11);
    }
    classay_world_draw_stock(SIDE, bench->kinds, bench->before);
    memcpy(bench->after, bench->before, sizeof bench->after);

    outputs *expected = &bench->expected;
    for (size_t i = 0; i < 2; i++)
        expected->dots[i] = classay_ref_dot(&dot_problem, bench->values + i * N / 2, bench->values);
    expected->count =
        classay_ref_reduce(&sums, bench->keys, bench->values, expected->keys, expected->values);
    classay_ref_heat(&heating, bench->kinds, bench->after, NULL);
    classay_ref_equihash_solve(&puzzle, NONCES_FOR_TWO_QUEUES + FEW_NONCES, collect,
                               &expected->solved, NULL);

    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    for (size_t i = 0; i < BUFFERS; i++)
        bench->at[i].memory = clCreateBuffer(context, 0, sizeof bench->values, NULL, NULL);
    move(bench, KEYS, true, bench->keys, sizeof bench->keys);
    move(bench, VALUES, true, bench->values, sizeof bench->values);
    move(bench, KINDS, true, bench->kinds, sizeof bench->kinds);
    move(bench, BEFORE, true, bench->before, sizeof bench->before);
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &bench->ready);
    bench->events = (classay_events){1, &bench->ready, &bench->done};
    spoil_outputs(bench, true);
    return bench;
}

void workbench_free(workbench *bench)
{
    for (size_t i = 0; i < BUFFERS; i++)
        clReleaseMemObject(bench->at[i].memory);
    clReleaseEvent(bench->ready);
    free(bench);
}

/* A call that failed gives no event, which its caller would not know to release. */
static bool conclude(workbench *bench, classay_status status, bool is_right)
{
    return spoil_outputs(bench, status == CLASSAY_OK ? is_right : !bench->done);
}

static classay_status dot(workbench *bench, classay_handle *handle, classay_error *error)
{
    return classay_dot(handle, &dot_problem, bench->at[VALUES], bench->at[VALUES],
                       bench->at[OUT_VALUES], &bench->events, error);
}

static classay_status dot_batched(workbench *bench, classay_handle *handle, classay_error *error)
{
    return classay_dot_batched(handle, &dot_problem, &two_dots, bench->at[VALUES],
                               bench->at[VALUES], bench->at[OUT_VALUES], &bench->events, error);
}

static classay_status dot_read(workbench *bench, classay_handle *handle, classay_error *error)
{
    return classay_dot_read(handle, &dot_problem, NULL, bench->at[VALUES], bench->at[VALUES],
                            bench->got.dots, &bench->events, error);
}

static classay_status dot_host(workbench *bench, classay_handle *handle, classay_error *error)
{
    return classay_dot_host(handle, &dot_problem, bench->values, bench->values, bench->got.dots,
                            error);
}

static bool has_dots_in_buffer(workbench *bench, classay_status status, size_t count)
{
    float *got = bench->got.values;
    move(bench, OUT_VALUES, false, got, sizeof(float[2]));
    return conclude(bench, status,
                    got[0] == bench->expected.dots[0] &&
                        got[1] == (count == 2 ? bench->expected.dots[1] : 0));
}

static bool has_one_dot(workbench *bench, classay_status status)
{
    return has_dots_in_buffer(bench, status, 1);
}

static bool has_two_dots(workbench *bench, classay_status status)
{
    return has_dots_in_buffer(bench, status, 2);
}

static bool has_dot_on_host(workbench *bench, classay_status status)
{
    return conclude(bench, status, bench->got.dots[0] == bench->expected.dots[0]);
}

static classay_status reduce(workbench *bench, classay_handle *handle, classay_error *error)
{
    const classay_buffer *at = bench->at;
    return classay_reduce(handle, &sums, at[KEYS], at[VALUES], at[OUT_KEYS], at[OUT_VALUES],
                          at[COUNT], &bench->events, error);
}

static classay_status reduce_read(workbench *bench, classay_handle *handle, classay_error *error)
{
    const classay_buffer *at = bench->at;
    return classay_reduce_read(handle, &sums, at[KEYS], at[VALUES], at[OUT_KEYS], at[OUT_VALUES],
                               &bench->got.count, &bench->events, error);
}

static classay_status reduce_host(workbench *bench, classay_handle *handle, classay_error *error)
{
    static const classay_reduce_operator add = {"VALUE combine(VALUE a, VALUE b) { return a+b; }"};
    const classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_F32, CLASSAY_CUSTOM, N, &add};
    return classay_reduce_host(handle, &problem, bench->keys, bench->values, bench->got.keys,
                               bench->got.values, &bench->got.count, error);
}

static bool are_close(const float *a, const float *b, size_t count, float bound)
{
    while (count > 0 && a[count - 1] - b[count - 1] <= bound &&
           b[count - 1] - a[count - 1] <= bound)
        count--;
    return count == 0;
}

static bool has_runs_on_host(workbench *bench, classay_status status)
{
    const outputs *expected = &bench->expected;
    return conclude(bench, status,
                    bench->got.count == expected->count &&
                        memcmp(bench->got.keys, expected->keys, sizeof(int32_t[N / RUN])) == 0 &&
                        are_close(bench->got.values, expected->values, N / RUN, 0));
}

static bool has_runs_and_count_on_host(workbench *bench, classay_status status)
{
    move(bench, OUT_KEYS, false, bench->got.keys, sizeof(int32_t[N / RUN]));
    move(bench, OUT_VALUES, false, bench->got.values, sizeof(float[N / RUN]));
    return has_runs_on_host(bench, status);
}

static bool has_runs(workbench *bench, classay_status status)
{
    move(bench, COUNT, false, &bench->got.count, sizeof bench->got.count);
    return has_runs_and_count_on_host(bench, status);
}

static classay_status heat(workbench *bench, classay_handle *handle, classay_error *error)
{
    return classay_heat(handle, &heating, bench->at[KINDS], bench->at[BEFORE],
                        bench->at[OUT_VALUES], &bench->events, error);
}

static classay_status heat_host(workbench *bench, classay_handle *handle, classay_error *error)
{
    memcpy(bench->got.values, bench->before, sizeof bench->before);
    return handle ? classay_heat_host(handle, &heating, bench->kinds, bench->got.values, error)
                  : classay_ref_heat(&heating, bench->kinds, bench->got.values, error);
}

/* A step adds at most 2^-19 on a device that divides inexactly; see docs/tolerances.md. */
static bool has_stepped(const workbench *bench)
{
    return are_close(bench->got.values, bench->after, CELLS, (float)heating.steps * 0x1p-19F);
}

static bool has_world(workbench *bench, classay_status status)
{
    move(bench, OUT_VALUES, false, bench->got.values, sizeof bench->after);
    return conclude(bench, status, has_stepped(bench));
}

static bool has_world_on_host(workbench *bench, classay_status status)
{
    return spoil_outputs(bench, status == CLASSAY_OK
                                    ? has_stepped(bench)
                                    : are_close(bench->got.values, bench->before, CELLS, 0));
}

static classay_status solve(workbench *bench, classay_handle *handle, classay_error *error)
{
    solutions *got = &bench->got.solved;
    bench->got.count = FEW_NONCES;
    return handle ? classay_equihash_solve(handle, &puzzle, FEW_NONCES, collect, got, error)
                  : classay_ref_equihash_solve(&puzzle, FEW_NONCES, collect, got, error);
}

static classay_status solve_many(workbench *bench, classay_handle *handle, classay_error *error)
{
    bench->got.count = NONCES_FOR_TWO_QUEUES;
    return classay_equihash_solve(handle, &puzzle, bench->got.count, collect, &bench->got.solved,
                                  error);
}

/* What arrived before a failure is the start of the right list. */
static bool has_solutions(workbench *bench, classay_status status)
{
    const solutions *got = &bench->got.solved;
    const solutions *expected = &bench->expected.solved;
    const bool is_whole = expected->list[got->count].nonce_step >= bench->got.count;
    return spoil_outputs(
        bench, (is_whole || status != CLASSAY_OK) &&
                   memcmp(got->list, expected->list, got->count * sizeof *got->list) == 0);
}

/* The rest leave a count of 1 if all was well. */
static bool was_right(workbench *bench, classay_status status)
{
    return conclude(bench, status, bench->got.count == 1);
}

static classay_status measure(workbench *bench, classay_handle *handle, classay_error *error)
{
    classay_equihash_profile profile = {0};
    const classay_status status = classay_equihash_measure(handle, &puzzle, 1, &profile, error);
    bench->got.count = profile.nonces_in_flight == 1 && profile.round_seconds[4] > 0;
    return status;
}

static classay_status create(workbench *bench, classay_handle *none, classay_error *error)
{
    classay_handle *handle;
    const classay_status status = classay_create(bench->queue, NULL, &handle, error);
    bench->got.count = handle != NULL;
    classay_destroy(handle);
    return status;
}

static classay_status open_best(workbench *bench, classay_handle *none, classay_error *error)
{
    classay_handle *handle;
    const classay_status status = classay_open(NULL, NULL, &handle, error);
    bench->got.count = handle != NULL;
    classay_destroy(handle);
    return status;
}

static classay_status store_world(workbench *bench, classay_handle *none, classay_error *error)
{
    classay_world made;
    classay_status status = classay_world_make(SIDE, 0.1F, &made, error);
    bench->got.count = 1;
    for (int binary = 0; binary < 2 && status == CLASSAY_OK; binary++) {
        FILE *file = tmpfile();
        classay_world read = {0};
        status = classay_world_write(file, &made, binary, error);
        fseek(file, 0, SEEK_SET);
        if (status == CLASSAY_OK)
            status = classay_world_read(file, &read, error);
        if (status == CLASSAY_OK) {
            bench->got.count &= are_close(read.temperatures, bench->before, CELLS, 0) &&
                                memcmp(read.kinds, bench->kinds, CELLS) == 0;
            fseek(file, 0, SEEK_SET);
            status = classay_world_write_bitmap(file, &read, error);
        }
        classay_world_free(&read);
        fclose(file);
    }
    classay_world_free(&made);
    return status;
}

#define SOLVER "equihash.local-atomics=1"

const operation operations[] = {
    {"open", NULL, open_best, was_right},
    {"create", NULL, create, was_right},
    {"world files", NULL, store_world, was_right},
    {"ref heat", NULL, heat_host, has_world_on_host},
    {"ref equihash", NULL, solve, has_solutions},
    {"dot", "", dot, has_one_dot},
    {"dot_batched", "fast-paths=0", dot_batched, has_two_dots},
    {"dot_read", "", dot_read, has_dot_on_host},
    {"dot_host", "", dot_host, has_dot_on_host},
    {"reduce", "fast-paths=0", reduce, has_runs},
    {"reduce_read", "", reduce_read, has_runs_and_count_on_host},
    {"reduce_host", "", reduce_host, has_runs_on_host},
    {"heat", "", heat, has_world},
    {"heat", "heat.form=packed", heat, has_world},
    {"heat_host", "", heat_host, has_world_on_host},
    {"heat_host", "heat.form=copying", heat_host, has_world_on_host},
    {"equihash", SOLVER ",equihash.solutions=1", solve, has_solutions},
    {"equihash", SOLVER ",equihash.hashers=1", solve_many, has_solutions},
    {"equihash_measure", SOLVER, measure, was_right},
    {NULL, NULL, NULL, NULL},
};
