#include "device_limits.h"

#include "../opencl/call.h"
#include "clock.h"
#include "device_limits.cl.h"
#include "quartiles.h"
#include "results.h"

#include <math.h>

enum { ROUNDS = 9, CALLS_IN_A_ROUND = 50, TRANSFERRED_BYTES = 32 << 20 };
enum { AT_ONCE = 4, INSTRUCTIONS_A_TURN = 16, ARITHMETIC_TURNS = 4096 };
enum {
    LAUNCH,
    LAUNCH_AND_READ,
    LAUNCH_AND_ANSWER,
    READ,
    COPY,
    DRIVER_COPY,
    ARITHMETIC,
    UPLOAD,
    DOWNLOAD,
    PROBE_COUNT
};

static const char *const sources[] = {device_limits_cl, NULL};

typedef struct {
    classay_call call;
    classay_program *program;
    cl_mem arrays[2], word, answer;
    uint64_t array_bytes, groups, arithmetic_groups;
    cl_uint turns;
    void *host;
    size_t host_bytes;
} test_rig;

static void sweep_arrays(test_rig *rig, const char *kernel)
{
    classay_call_launch(&rig->call, rig->program, kernel, rig->groups, 1,
                        ARGS(ARG(cl_mem, rig->arrays[0]), ARG(cl_mem, rig->arrays[1]),
                             ARG(cl_uint, rig->turns), ARG(cl_mem, rig->word)));
}

static void run_probe(test_rig *rig, int probe)
{
    classay_call *call = &rig->call;
    if (probe <= LAUNCH_AND_ANSWER)
        classay_call_launch(
            call, rig->program, "nothing", 1, 1,
            ARGS(ARG(cl_mem, probe == LAUNCH_AND_ANSWER ? rig->answer : rig->word)));
    if (probe == LAUNCH_AND_READ)
        classay_call_read(call, rig->word, sizeof(cl_uint), rig->host);
    else if (probe == LAUNCH_AND_ANSWER)
        classay_call_read_answer(call, rig->answer, sizeof(cl_uint), rig->host);
    else if (probe == READ || probe == COPY)
        sweep_arrays(rig, probe == READ ? "read_both" : "copy");
    else if (probe == DRIVER_COPY)
        classay_call_copy(call, (classay_buffer){rig->arrays[0], 0},
                          (classay_buffer){rig->arrays[1], 0}, rig->array_bytes, 1);
    else if (probe == ARITHMETIC)
        classay_call_launch(
            call, rig->program, "multiply_and_add", rig->arithmetic_groups, 1,
            ARGS(ARG(cl_float, 0.5F), ARG(cl_uint, ARITHMETIC_TURNS), ARG(cl_mem, rig->word)));
    else if (probe == UPLOAD)
        classay_call_write(call, rig->arrays[0], rig->host_bytes, rig->host);
    else if (probe == DOWNLOAD)
        classay_call_read(call, rig->arrays[1], rig->host_bytes, rig->host);
    if (probe != LAUNCH_AND_READ && probe != LAUNCH_AND_ANSWER)
        classay_call_finish(call);
}

/* A latency is a median, and a rate is the best seen. */
static double time_probe(test_rig *rig, int probe)
{
    const bool is_latency = probe <= LAUNCH_AND_ANSWER;
    const int calls = is_latency ? CALLS_IN_A_ROUND : 1;
    double seconds[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        const double start = seconds_now();
        for (int i = 0; i < calls; i++)
            run_probe(rig, probe);
        seconds[round] = (seconds_now() - start) / calls;
    }
    const double median = sort_for_quartiles(seconds, ROUNDS).median;
    return is_latency ? median : seconds[0];
}

static json_t *run_probes(classay_handle *handle, classay_error *error)
{
    const classay_device *device = &handle->device;
    const bool is_cpu_shape = handle->tuning.cpu_shape;
    const unsigned group = handle->tuning.groups.dot;
    const unsigned lanes = is_cpu_shape ? device->vector_lanes : 1;
    test_rig rig = {.call = classay_call_begin(handle, NULL, error)};
    rig.program =
        classay_call_program(&rig.call, sources, group, "-DLANES=%u -DAT_ONCE=%d", lanes, AT_ONCE);

    const uint64_t wanted = device->type & CL_DEVICE_TYPE_GPU ? 1 << 30 : 1 << 27;
    const uint64_t room = smaller(device->max_buffer_bytes, device->global_bytes / 8);
    const uint64_t stride_bytes = (uint64_t)group * AT_ONCE * (is_cpu_shape ? 64 : 16);
    const uint64_t strides = smaller(wanted, room) / stride_bytes;
    rig.turns = (cl_uint)(is_cpu_shape ? larger(strides / 4 / device->compute_units, 1) : 4);
    rig.groups = strides / rig.turns;
    rig.array_bytes = rig.groups * rig.turns * stride_bytes;
    rig.arithmetic_groups = (uint64_t)device->compute_units * (is_cpu_shape ? 512 : 32);
    rig.host_bytes = smaller(TRANSFERRED_BYTES, rig.array_bytes);
    rig.host = memset(g_malloc(rig.host_bytes), 1, rig.host_bytes);
    for (size_t i = 0; i < 2; i++)
        rig.arrays[i] = classay_call_scratch(&rig.call, i, rig.array_bytes);
    rig.word = classay_call_scratch(&rig.call, 2, sizeof(cl_uint16));
    rig.answer = classay_call_answer(&rig.call, sizeof(cl_uint));
    sweep_arrays(&rig, "fill");

    double seconds[PROBE_COUNT];
    for (int probe = 0; probe < PROBE_COUNT; probe++)
        seconds[probe] = time_probe(&rig, probe);
    g_free(rig.host);
    if (classay_call_end(&rig.call) != CLASSAY_OK)
        return NULL;

    const double swept = 2 * (double)rig.array_bytes;
    const double instructions =
        (double)rig.arithmetic_groups * group * lanes * INSTRUCTIONS_A_TURN * ARITHMETIC_TURNS;
    const double launch = seconds[LAUNCH];
    return json_pack("{sf sf sf sf sf sf sf sf}", "launch", launch, "launch_and_read",
                     seconds[LAUNCH_AND_READ], "launch_and_answer",
                     fmin(seconds[LAUNCH_AND_ANSWER], seconds[LAUNCH_AND_READ]), "read",
                     swept / (seconds[READ] - launch), "copy",
                     swept / (fmin(seconds[COPY], seconds[DRIVER_COPY]) - launch), "arithmetic",
                     instructions / (seconds[ARITHMETIC] - launch), "upload",
                     (double)rig.host_bytes / seconds[UPLOAD], "download",
                     (double)rig.host_bytes / seconds[DOWNLOAD]);
}

json_t *measure_limits(const classay_device *device)
{
    classay_error error = {.message = "the clock stood still"};
    classay_handle *handle;
    json_t *limits = classay_open(device, NULL, &handle, &error) == CLASSAY_OK
                         ? run_probes(handle, &error)
                         : NULL;
    classay_destroy(handle);
    if (!limits)
        set_text_field(limits = json_object(), "problem", error.message);
    return limits;
}

void add_share_of_limit(json_t *timing, const json_t *limits, const trial *timed,
                        bool counts_transfers)
{
    if (!json_object_get(limits, "read"))
        return;
    /* A copy reads and writes each byte, and its rate counts both. */
    const double read = timed->demand.bytes_read;
    const double written = timed->demand.bytes_written;
    const double memory =
        2 * written / real_field(limits, "copy") + (read - written) / real_field(limits, "read");
    const double arithmetic = timed->demand.instructions / real_field(limits, "arithmetic");
    const double launch = real_field(limits, "launch_and_answer");
    const double transfer = counts_transfers ? read / real_field(limits, "upload") +
                                                   written / real_field(limits, "download")
                                             : 0;

    const double work = fmax(memory, arithmetic);
    const double least = launch + work + transfer;
    const char *largest = transfer > fmax(work, launch) ? "transfer"
                          : launch > work               ? "launch"
                          : memory > arithmetic         ? "memory"
                                                        : "arithmetic";
    json_object_update_new(timing,
                           json_pack("{sf sf ss}", "limit", least, "share",
                                     least / real_field(timing, "median"), "limited_by", largest));
}
