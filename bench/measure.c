/* A runner loads its worker, calls the exercise, and then judges. So that all subjects are loaded
 * at once, the exercise of each runs the next peer's runner, and the innermost times them all. On
 * the way back out, each has its outputs taken and judged like any other case. */
#include "measure.h"

#include "algorithm.h"
#include "device_limits.h"
#include "parallel.h"
#include "peers.h"
#include "quartiles.h"
#include "results.h"
#include "samples.h"
#include "workloads.cases.h"

#include <math.h>

#define ROTATED_BYTES 0x1p28 /* of input: several times the largest caches */
enum { MOST_COPIES = 2048 };

const char *const bench_workloads = workloads_cases;

struct benchmark {
    const classay_device *device;
    json_t *limits;
    trial_store store;
    peer peers[MOST_PEERS];
    size_t peer_count;

    /* The workload in hand. The first entrant is the subject. */
    const char *id;
    entrant *entrants[MOST_PEERS + 1];
    size_t entrant_count, peers_tried, rounds;
    json_t *peer_records;
};

static unsigned count_copies(const benchmark *self, const trial *plan)
{
    if (!plan->demand.is_one_pass || plan->out_of_order)
        return 1;
    double room = host_memory_bytes() / 16;
    if (self->device)
        room = fmin(room, fmin((double)self->device->global_bytes / 8,
                               (double)self->device->max_buffer_bytes));
    const double wanted = ceil(ROTATED_BYTES / fmax(plan->demand.bytes_read, 1));
    return (unsigned)CLAMP(fmin(wanted, room / job_bytes(&plan->work)), 1, MOST_COPIES);
}

static void try_peer(benchmark *self, const peer *other, const trial *prepared)
{
    if (other->algorithm != ALGORITHM_COUNT && other->algorithm != prepared->work.algorithm) {
        runner_rest(other->cases); /* which frees its memory */
        return;
    }
    json_t *record = json_pack("{ss}", "name", other->name);
    json_array_append_new(self->peer_records, record);
    json_auto_t *details = json_object();
    g_autofree char *plain_id = g_strndup(self->id, strcspn(self->id, "@"));
    const verdict result = runner_attempt(other->cases, plain_id, details);
    set_text_field(record, "status", status_names[result.status]);
    if (result.status == PASS)
        json_object_update(record, details);
    else
        set_text_field(record, "message", result.message);
}

static json_t *timing_of(entrant timed, size_t rounds, const trial *prepared)
{
    const algorithm *row = algorithms[prepared->work.algorithm];
    const quartiles seconds = sort_for_quartiles(timed.seconds, rounds);
    json_t *timing = json_pack("{sf sf sf sf ss sI sI si}", "median", seconds.median,
                               "lower_quartile", seconds.lower, "upper_quartile", seconds.upper,
                               "rate", prepared->amount / seconds.median, "unit", row->unit,
                               "samples", (json_int_t)rounds, "calls_per_sample",
                               (json_int_t)timed.calls, "copies", (int)timed.worker->copies);
    if (row->inverse_rate_key)
        json_object_set_new(timing, row->inverse_rate_key,
                            json_real(seconds.median / prepared->amount));
    return timing;
}

/* Round by round, so that what slows both at once cancels. */
static void add_ratio(json_t *record, const entrant *other, const entrant *subject, size_t rounds)
{
    double ratios[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++)
        ratios[i] = other->seconds[i] / subject->seconds[i];
    const quartiles ratio = sort_for_quartiles(ratios, rounds);
    json_object_update_new(record, json_pack("{sf sf sf}", "ratio", ratio.median, "lower_ratio",
                                             ratio.lower, "upper_ratio", ratio.upper));
}

static void begin_workload(benchmark *self, trial *prepared, json_t *record)
{
    self->id = text_field(record, "id");
    self->rounds = 0;
    prepared->work.copies = count_copies(self, prepared);

    /* A case that is run more than once has no one timing to put a peer beside. */
    const bool has_peers = !names_shipped_subject(case_variant(self->id)) &&
                           prepared->repeats == 1 && prepared->refills == 1;
    self->peers_tried = has_peers ? 0 : self->peer_count;
    json_array_clear(self->peer_records);
}

static bool measure_calls(worker_process *worker, trial *prepared, json_t *record, void *user,
                          verdict *result)
{
    benchmark *self = user;
    const bool is_subject = self->entrant_count == 0;
    const unsigned forms = worker->hello.forms[prepared->work.algorithm];
    const bool is_from_host = form_used(&prepared->work, forms) == HOST_FORM;
    if (prepared->work.preferred_form == HOST_FORM && !is_from_host)
        return !verdict_set(result, SKIP, "the subject takes no data from the host");
    if (is_subject)
        begin_workload(self, prepared, record);

    entrant own = {.worker = worker, .result = result};
    self->entrants[self->entrant_count++] = &own;
    if (entrant_prepare(&own, prepared)) {
        while (self->peers_tried < self->peer_count)
            try_peer(self, &self->peers[self->peers_tried++], prepared);
        if (self->rounds == 0)
            self->rounds = time_in_turns(self->entrants, self->entrant_count);
    }
    self->entrants[--self->entrant_count] = NULL;
    if (is_subject)
        prepared->work.copies = 1;
    if (result->status != PASS)
        return false;

    const bool has_no_device_form = algorithms[prepared->work.algorithm]->has_no_device_form;
    json_t *timing = timing_of(own, self->rounds, prepared);
    json_object_set_new(timing, "from_host", json_boolean(is_from_host));
    json_object_set_new(record, "timing", timing);
    if (!is_subject)
        add_ratio(record, &own, self->entrants[0], self->rounds);
    else if (forms != HOST_FORM || has_no_device_form)
        add_share_of_limit(timing, self->limits, prepared,
                           is_from_host && !has_no_device_form && self->device &&
                               !(self->device->type & CL_DEVICE_TYPE_CPU));
    if (is_subject && json_array_size(self->peer_records) > 0)
        json_object_set_new(record, "peers", json_deep_copy(self->peer_records));
    return worker_receive(worker, prepared, result);
}

benchmark *benchmark_begin(run_setup *setup, bool with_peers)
{
    benchmark *self = g_new0(benchmark, 1);
    self->device = setup->device;
    self->limits = setup->device ? measure_limits(setup->device) : NULL;
    self->store = trial_store_new(setup->vectors, 0);
    self->peer_records = json_array();
    setup->store = &self->store;
    setup->exercise = measure_calls;
    setup->exercise_user = self;
    self->peer_count = with_peers ? find_peers(setup, self->peers) : 0;
    return self;
}

void benchmark_end(benchmark *self)
{
    for (size_t i = 0; i < self->peer_count; i++)
        runner_close(self->peers[i].cases);
    trial_store_clear(&self->store);
    json_decref(self->peer_records);
    json_decref(self->limits);
    g_free(self);
}

json_t *benchmark_limits(const benchmark *self)
{
    return self->limits;
}
