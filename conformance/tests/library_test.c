/* What the conformance cases cannot reach: refusals, the choice of device, and the sink. */
#include <classay/classay.h>

#include "../../opencl/call.h"
#include "driver_cache.h"
#include "real_opencl.h"

#include <criterion/criterion.h>
#include <glib.h>

static cl_command_queue queue;
static classay_handle *handle;
static classay_error error;

static void open_default_device(void)
{
    classay_device *devices;
    size_t count;
    size_t index;
    provide_driver_cache();
    cr_assert_eq(classay_list_devices(&devices, &count, &error), CLASSAY_OK, "%s", error.message);
    cr_assert_eq(classay_choose_device(devices, count, NULL, &index, &error), CLASSAY_OK);
    cr_assert_eq(classay_create_queue(&devices[index], 0, &queue, &error), CLASSAY_OK);
    cr_assert_eq(classay_create(queue, NULL, &handle, &error), CLASSAY_OK);
    free(devices);
}

static void close_device(void)
{
    classay_destroy(handle);
    classay_release_queue(queue);
}

TestSuite(library, .init = open_default_device, .fini = close_device, .timeout = 300);

static void expect_refusal(classay_status status, const char *text)
{
    cr_expect_eq(status, CLASSAY_BAD_ARGUMENT, "%s", text);
    cr_expect(strstr(error.message, text), "wanted \"%s\" in \"%s\"", text, error.message);
}

Test(library, bad_operands_are_refused_and_the_handle_still_works)
{
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, 100 * sizeof(float), NULL, NULL);
    const classay_buffer start = {memory, 0};
    const classay_buffer middle = {memory, 50};
    const classay_buffer last = {memory, 99};

    classay_dot_problem dot = {CLASSAY_SDOT, 26, 1, -2, 0};
    expect_refusal(classay_dot(handle, &dot, start, middle, last, NULL, &error),
                   "y needs 51 elements");
    dot.incy = 1;
    expect_refusal(classay_dot(handle, &dot, start, middle, middle, NULL, &error),
                   "result overlaps y");
    expect_refusal(classay_dot(handle, &dot, (classay_buffer){0}, middle, last, NULL, &error),
                   "x has no buffer");
    expect_refusal(
        classay_dot(handle, &dot, start, middle, last, &(classay_events){1, NULL, NULL}, &error),
        "wait_list");
    dot.incx = INT64_MIN;
    expect_refusal(classay_dot(handle, &dot, start, middle, last, NULL, &error), "x needs");

    dot.incx = 1;
    expect_refusal(classay_dot_batched(handle, &dot, &(classay_dot_batch){2, 0, 25}, start, middle,
                                       last, NULL, &error),
                   "y needs 51 elements");
    expect_refusal(classay_dot_batched(handle, &dot, &(classay_dot_batch){2, 0, 0}, start, start,
                                       last, NULL, &error),
                   "result needs 2 elements");
    cr_expect_eq(
        classay_dot_read(handle, &dot, &(classay_dot_batch){0}, start, start, NULL, NULL, &error),
        CLASSAY_OK);
    expect_refusal(
        classay_reduce_read(handle,
                            &(classay_reduce_problem){CLASSAY_I32, CLASSAY_I32, CLASSAY_CUSTOM, 1},
                            start, start, middle, last, &(uint64_t){0}, NULL, &error),
        "needs its source");

    classay_reduce_problem reduce = {CLASSAY_F32, CLASSAY_F32, CLASSAY_SUM, 1};
    expect_refusal(classay_reduce(handle, &reduce, start, start, middle, last, start, NULL, &error),
                   "integer type");
    expect_refusal(classay_heat(handle, &(classay_heat_problem){1 << 16, 1 << 16, 1, 1, 1}, start,
                                start, middle, NULL, &error),
                   "past the limit");
    expect_refusal(classay_heat_host(handle, &(classay_heat_problem){1, 1, 1, 1, 1},
                                     (uint8_t[]){CLASSAY_CONDUCTOR}, (float[]){0}, &error),
                   "x=0, y=0 is a conductor");
    expect_refusal(
        classay_equihash_solve(handle, &(classay_equihash_puzzle){.params = {210, 9, "ZcashPoW"}},
                               1, NULL, NULL, &error),
        "210,9");
    clReleaseMemObject(memory);

    double result;
    dot = (classay_dot_problem){CLASSAY_SDOT, 2, 1, -1, 0};
    cr_expect_eq(classay_dot_host(handle, &dot, (float[]){1, 2}, (float[]){3, 5}, &result, NULL),
                 CLASSAY_OK);
    cr_expect_eq(result, 11);
}

Test(library, host_vectors_may_overlap)
{
    const double x[] = {1, 2, 3};
    double result;
    cr_expect_eq(classay_dot_host(handle, &(classay_dot_problem){CLASSAY_DDOT, 2, 1, 1, 0}, x,
                                  x + 1, &result, &error),
                 CLASSAY_OK);
    cr_expect_eq(result, 8);
}

Test(library, reduce_on_the_host_may_work_in_place)
{
    enum { N = 300000 };
    static int32_t keys[N], values[N]; /* NOLINT(readability-isolate-declaration) */
    for (int32_t i = 0; i < N; i++) {
        keys[i] = i / 2;
        values[i] = i;
    }
    uint64_t count;
    cr_assert_eq(classay_reduce_host(
                     handle, &(classay_reduce_problem){CLASSAY_I32, CLASSAY_I32, CLASSAY_SUM, N},
                     keys, values, keys, values, &count, &error),
                 CLASSAY_OK);
    int32_t right = 0;
    while (right < N / 2 && keys[right] == right && values[right] == 4 * right + 1)
        right++;
    cr_expect(count == N / 2 && right == N / 2);
}

Test(library, an_operator_is_known_by_its_text_and_a_bad_one_does_no_harm)
{
    const struct {
        const char *body;
        classay_status status;
        int32_t value;
    } turns[] = {
        {"a * b", CLASSAY_OK, 12}, {"a ? b", CLASSAY_OPENCL_ERROR, 0}, {"a | b", CLASSAY_OK, 7}};
    char source[80];
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        g_snprintf(source, sizeof source, "int combine(int a, int b) { return %s; }",
                   turns[i].body);
        const classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_I32, CLASSAY_CUSTOM, 2,
                                                &(classay_reduce_operator){source, NULL}};
        int32_t key;
        int32_t value = 0;
        uint64_t count;
        cr_expect_eq(classay_reduce_host(handle, &problem, (int32_t[]){5, 5}, (int32_t[]){3, 4},
                                         &key, &value, &count, &error),
                     turns[i].status);
        cr_expect_eq(value, turns[i].value);
    }
}

Test(library, an_operator_sees_only_the_inputs_values_and_keeps_its_macros_to_itself)
{
    enum { N = 70001 };
    static int32_t keys[N], values[N], out[2][N]; /* NOLINT(readability-isolate-declaration) */
    for (int32_t i = 0; i < N; i++) {
        keys[i] = i / 10;
        values[i] = 6;
    }
    const classay_reduce_operator hangs_on_zero = {
        "#define ITEMS 4\n#define count 3\n"
        "static int combine(volatile int a, int b) { while (a == 0) {} return max(a, b) + count - "
        "3; }",
        NULL};
    classay_handle *gpu_shape;
    cr_assert_eq(classay_create(queue, "shape=gpu", &gpu_shape, &error), CLASSAY_OK);
    classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_I32, CLASSAY_CUSTOM, N, &hangs_on_zero};
    uint64_t count = 0;
    cr_expect_eq(
        classay_reduce_host(gpu_shape, &problem, keys, values, out[0], out[1], &count, &error),
        CLASSAY_OK, "%s", error.message);
    cr_expect(count == 7001 && out[1][0] == 6 && out[1][7000] == 6);

    problem.custom = &(classay_reduce_operator){"int misnamed(int a, int b) { return a; }", NULL};
    cr_expect_eq(
        classay_reduce_host(gpu_shape, &problem, keys, values, out[0], out[1], &count, &error),
        CLASSAY_OPENCL_ERROR);
    cr_expect(strstr(error.message, "combine"), "%s", error.message);
    classay_destroy(gpu_shape);
}

Test(library, bad_variants_are_refused)
{
    const char *const refusals[][2] = {{"shape=fpga", "not a setting"},
                                       {"shape=gpu,dot.group=48", "a power of two"},
                                       {"heat.depth=", "a number from 1"},
                                       {"heat.form=fast", "double-buffered"},
                                       {"shape=cpu,dot.group=2", "needs shape=gpu"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        classay_handle *other;
        expect_refusal(classay_create(queue, refusals[i][0], &other, &error), refusals[i][1]);
        cr_expect_null(other);
    }
}

static bool take_five(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    GString *seen = user;
    g_string_append_printf(seen, "%04u:%04u ", (unsigned)nonce_step, indices[0]);
    return seen->len < 50;
}

Test(library, solutions_come_in_the_oracles_order_until_the_sink_says_stop)
{
    const classay_equihash_puzzle puzzle = {.params = {48, 5, "ZcashPoW"}};
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) got = g_string_new(NULL);
    cr_assert_eq(classay_ref_equihash_solve(&puzzle, UINT64_MAX, take_five, expected, NULL),
                 CLASSAY_OK);
    cr_assert_eq(classay_equihash_solve(handle, &puzzle, UINT64_MAX, take_five, got, NULL),
                 CLASSAY_OK);
    cr_expect_eq(got->len, 50);
    cr_expect_str_eq(got->str, expected->str);
}

static bool add_solution(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    g_string_append_printf(user, "%u:%u-%u ", (unsigned)nonce_step, indices[0], indices[31]);
    return true;
}

Test(library, equihash_fits_itself_to_a_small_device_or_says_what_it_needs)
{
    const classay_equihash_puzzle puzzle = {.params = {96, 5, "ZcashPoW"}};
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) got = g_string_new(NULL);
    classay_ref_equihash_solve(&puzzle, 3, add_solution, expected, NULL);
    handle->device.local_bytes = 4096;
    handle->device.max_buffer_bytes = 4 << 20; /* less than one table */
    cr_assert_eq(classay_equihash_solve(handle, &puzzle, 3, add_solution, got, &error), CLASSAY_OK,
                 "%s", error.message);
    cr_expect_gt(expected->len, 0);
    cr_expect_str_eq(got->str, expected->str);

    handle->device.max_buffer_bytes = 1 << 19;
    cr_expect_eq(classay_equihash_solve(handle, &puzzle, 3, add_solution, got, &error),
                 CLASSAY_UNSUPPORTED);
    cr_expect(g_pattern_match_simple("Equihash 96,5 needs * MiB*", error.message), "%s",
              error.message);
}

Test(library, the_default_device_is_the_best_gpu_wherever_it_is_listed)
{
    const classay_device devices[] = {
        {.type = CL_DEVICE_TYPE_CPU,
         .name = "Xeon",
         .platform_name = "PoCL",
         .compute_units = 256,
         .clock_mhz = 3000},
        {.type = CL_DEVICE_TYPE_GPU,
         .name = "Iris Xe",
         .compute_units = 96,
         .clock_mhz = 1300,
         .shares_host_memory = true},
        {.type = CL_DEVICE_TYPE_GPU, .name = "RTX 3050", .compute_units = 20, .clock_mhz = 1500},
        {.type = CL_DEVICE_TYPE_GPU, .name = "RTX 4090", .compute_units = 128, .clock_mhz = 2500},
    };
    const struct {
        const char *choice;
        size_t count;
        int index;
    } choices[] = {{NULL, 4, 3}, {"", 2, 1},     {NULL, 1, 0},     {"gpu", 4, 3},  {"cpu", 4, 0},
                   {"2", 4, 2},  {"3050", 4, 2}, {"iris", 4, 1},   {"pocl", 4, 0}, {"gpu", 1, -1},
                   {"4", 4, -1}, {"RTX", 4, -1}, {"Radeon", 4, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        size_t index;
        const classay_status status =
            classay_choose_device(devices, choices[i].count, choices[i].choice, &index, NULL);
        cr_expect_eq(status == CLASSAY_OK ? (int)index : -1, choices[i].index, "choice %zu", i);
    }
}

static size_t launches, most_groups, launches_before_failure;

/* The library is linked statically, so its launches come here. */
cl_int clEnqueueNDRangeKernel(cl_command_queue on, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    if (launches_before_failure > 0 && --launches_before_failure == 0)
        return CL_OUT_OF_RESOURCES;
    if (launches++ > 0) /* the first only surveys the world */
        most_groups = MAX(most_groups, global[0] / local[0]);
    return REAL(clEnqueueNDRangeKernel)(on, kernel, dimensions, offset, global, local, waits,
                                        wait_list, event);
}

static uint64_t scratch_bytes(const classay_handle *of)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < FIRST_LENT_SLOT; i++)
        bytes += of->scratch[i].bytes;
    return bytes;
}

Test(library, reduce_keeps_little_scratch_and_recovers_from_a_lost_launch)
{
    enum { N = 300000 };
    static int32_t keys[N], out[2][N]; /* NOLINT(readability-isolate-declaration) */
    classay_handle *two_launches;
    cr_assert_eq(classay_create(queue, "fast-paths=0", &two_launches, &error), CLASSAY_OK);
    const classay_reduce_problem problem = {CLASSAY_I32, CLASSAY_I32, CLASSAY_SUM, N};
    cl_mem summaries = NULL;
    for (int turn = 0; turn < 3; turn++) {
        for (int32_t i = 0; i < N; i++)
            keys[i] = i / (1000 * (turn + 1));
        launches_before_failure = turn == 0 ? 2 : 0;
        uint64_t count;
        cr_expect_eq(
            classay_reduce_host(two_launches, &problem, keys, keys, out[0], out[1], &count, &error),
            turn == 0 ? CLASSAY_OPENCL_ERROR : CLASSAY_OK);
        cr_expect(turn == 0 ||
                  (count == (uint64_t)(300 / (turn + 1)) && out[1][99] == 99 * 1000 * (turn + 1)));
        cr_expect(turn == 0 || two_launches->scratch[0].memory == summaries);
        summaries = two_launches->scratch[0].memory;
    }
    cr_expect_lt(scratch_bytes(two_launches), sizeof keys / 100);
    classay_destroy(two_launches);
}

static void note_steps(void *latest, uint32_t steps_done)
{
    cr_expect_gt(steps_done, *(uint32_t *)latest);
    *(uint32_t *)latest = steps_done;
}

Test(library, a_long_heat_run_has_short_launches_and_reports_its_progress)
{
    classay_handle *brief;
    classay_world world;
    cr_assert_eq(classay_create(queue, "heat.burst=1,heat.width=32,heat.rows=32", &brief, &error),
                 CLASSAY_OK);
    cr_assert_eq(classay_world_make(1000, 0.1F, &world, &error), CLASSAY_OK);
    cr_expect_eq(classay_heat_host(brief, &(classay_heat_problem){1000, 1000, 0.1F, 1, 2},
                                   world.kinds, world.temperatures, &error),
                 CLASSAY_OK);
    cr_expect(most_groups > 0 && most_groups <= brief->device.compute_units);
    classay_destroy(brief);

    uint32_t steps_done = 0;
    memset(world.kinds, CLASSAY_FIXED, 9);
    cr_expect_eq(classay_heat_host_watched(handle, &(classay_heat_problem){3, 3, 0.1F, 1, 300000},
                                           world.kinds, world.temperatures, note_steps, &steps_done,
                                           &error),
                 CLASSAY_OK);
    cr_expect(steps_done > 0 && steps_done <= 300000);
    classay_world_free(&world);
}

static const char *more_options = "";

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *user)
{
    g_autofree char *all = g_strconcat(options, more_options, NULL);
    return REAL(clBuildProgram)(program, count, devices, all, notify, user);
}

/* If any arithmetic met a subnormal number, flushing them would change the result. */
Test(library, heat_can_avoid_all_arithmetic_on_subnormals)
{
    if (!handle->device.divides_exactly || !handle->device.has_fma)
        cr_skip_test("the device is not exact");
    classay_world worlds[2];
    const classay_heat_problem problem = {100, 100, 0.1F, 0.1F, 60};
    classay_handle *avoiding;
    more_options = " -cl-denorms-are-zero";
    cr_assert_eq(classay_create(queue, "shape=cpu,heat.avoid-subnormals=1", &avoiding, &error),
                 CLASSAY_OK);
    for (int i = 0; i < 2; i++)
        cr_assert_eq(classay_world_make(100, 0.1F, &worlds[i], &error), CLASSAY_OK);
    cr_expect_eq(classay_ref_heat(&problem, worlds[0].kinds, worlds[0].temperatures, &error),
                 CLASSAY_OK);
    cr_expect_eq(
        classay_heat_host(avoiding, &problem, worlds[1].kinds, worlds[1].temperatures, &error),
        CLASSAY_OK);
    cr_expect_arr_eq(worlds[1].temperatures, worlds[0].temperatures, sizeof(float[100][100]));
    classay_destroy(avoiding);
    for (int i = 0; i < 2; i++)
        classay_world_free(&worlds[i]);
}
