#include "runner.h"

#include "algorithm.h"
#include "parallel.h"
#include "text.h"

/* Time limits are for telling a hang, so these rates are far below any working device's. */
#define LEAST_SECONDS 5.0
#define START_SECONDS 60.0
#define OPERATIONS_PER_UNIT_SECOND 1e6
#define BYTES_PER_SECOND 2e7

enum { MOST_UNITS_COUNTED = 16, TIMEOUTS_BEFORE_GIVING_UP = 3 };

struct runner {
    run_setup setup;
    greeting subject;
    unsigned timeouts[ALGORITHM_COUNT]; /* in a row, with one variant and kind of queue */

    worker_process worker;
    char *worker_variant;
    bool worker_is_out_of_order;
    GHashTable *built; /* the kinds of case that this worker has run, and so compiled */

    trial current;
    char *filled_for; /* the id up to "@", so that variants share one input and one oracle run */
};

static bool is_last_kind(const runner *self, const char *variant, bool out_of_order)
{
    return strcmp(self->worker_variant, variant) == 0 &&
           self->worker_is_out_of_order == out_of_order;
}

static bool start_worker(runner *self, const char *variant, bool out_of_order, verdict *result)
{
    const run_setup *setup = &self->setup;
    if (self->worker.pid && is_last_kind(self, variant, out_of_order))
        return true;
    worker_stop(&self->worker, true);
    g_hash_table_remove_all(self->built);
    g_free(self->worker_variant);
    self->worker_variant = g_strdup(variant);
    self->worker_is_out_of_order = out_of_order;

    const char *shipped = setup->program ? "program.so" : setup->device ? "builtin.so" : "ref.so";
    g_autofree char *executable = g_build_filename(setup->tools, "classay-worker", NULL);
    g_autofree char *module = setup->plugin ? g_canonicalize_filename(setup->plugin, NULL)
                                            : g_build_filename(setup->tools, shipped, NULL);
    char device[24] = "ref";
    if (setup->device)
        g_snprintf(device, sizeof device, "%zu", setup->device_index);
    self->worker.seconds = START_SECONDS * setup->time_scale;
    return worker_start(&self->worker,
                        (const char *[]){executable, module, device,
                                         out_of_order ? "unordered" : "ordered",
                                         setup->program ? setup->program : variant, NULL},
                        result);
}

classay_status runner_open(const run_setup *setup, runner **self, classay_error *error)
{
    *self = g_new0(runner, 1);
    (*self)->setup = *setup;
    (*self)->built = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    worker_process *worker = &(*self)->worker;
    *worker = (worker_process){.printed = g_string_new(NULL), .interrupted = setup->interrupted};
    verdict result = {0};
    if (!start_worker(*self, setup->variant ? setup->variant : "", false, &result))
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "the subject did not start: %s%s%s",
                            result.message, worker->printed->len ? "\n" : "", worker->printed->str);
    if (setup->device &&
        strncmp(worker->hello.device, setup->device->name, sizeof worker->hello.device) != 0)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "device %zu is not %s in a new process",
                            setup->device_index, setup->device->name);
    (*self)->subject = worker->hello;
    return CLASSAY_OK;
}

void runner_close(runner *self)
{
    worker_stop(&self->worker, true);
    g_string_free(self->worker.printed, TRUE);
    g_hash_table_unref(self->built);
    trial_clear(&self->current);
    g_free(self->worker_variant);
    g_free(self->filled_for);
    g_free(self);
}

const char *runner_subject_name(const runner *self)
{
    return self->subject.name;
}

static double total_bytes(const job *work)
{
    double bytes = 0;
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        bytes += (double)work->arrays[i].bytes;
    return bytes;
}

/* Skips what cannot run before any time goes into its input. */
static bool can_run(const runner *self, const trial *plan, verdict *result)
{
    const classay_device *device = self->setup.device;
    const unsigned forms = self->subject.forms[plan->work.algorithm];
    const bool on_device = device && runs_on_device(&plan->work, forms);
    const double bytes = total_bytes(&plan->work);
    const double copies = on_device && !device->shares_host_memory ? 1 : on_device ? 2.25 : 3.25;
    if (!forms)
        verdict_set(result, SKIP, "the subject has no %s", algorithms[plan->work.algorithm].name);
    if (self->timeouts[plan->work.algorithm] >= TIMEOUTS_BEFORE_GIVING_UP)
        verdict_set(result, SKIP, "given up after %d timeouts in a row", TIMEOUTS_BEFORE_GIVING_UP);
    for (size_t i = 0; i < MAX_ARRAYS && on_device; i++)
        if (plan->work.arrays[i].bytes > device->max_buffer_bytes ||
            1.25 * bytes > (double)device->global_bytes)
            verdict_set(result, SKIP, "the device has too little memory");
    if (bytes * copies + plan->oracle_bytes > 0.8 * host_memory_bytes())
        verdict_set(result, SKIP, "the host has too little memory");
    return result->status == PASS;
}

static double time_limit(runner *self, const char *id, const trial *plan)
{
    const classay_device *device = self->setup.device;
    const double units = device ? CLAMP(device->compute_units, 1, MOST_UNITS_COUNTED) : 1;
    double seconds = LEAST_SECONDS + total_bytes(&plan->work) / BYTES_PER_SECOND +
                     plan->operations / (OPERATIONS_PER_UNIT_SECOND * units);

    /* Any new case may be the first to launch some kernel, but a new flavour builds them all. */
    const bool is_new = g_hash_table_add(
        self->built, g_strndup(id, strcspn(id, "/") + 1 + strcspn(strchr(id, '/') + 1, "/")));
    seconds += algorithms[plan->work.algorithm].build_seconds * (is_new ? 1 : 0.25);
    return seconds * self->setup.time_scale;
}

static leeway leeway_of(const runner *self)
{
    const classay_device *device = self->setup.device;
    const bool is_exact = !device || (device->keeps_subnormals && device->divides_exactly);
    return (leeway){.may_flush_f32 = device && !device->keeps_subnormals,
                    .has_exact_heat = is_exact && self->subject.claims & CLASSAY_EXACT_HEAT};
}

static bool fill(runner *self, const char *id, unsigned refill, verdict *result)
{
    g_autofree char *name = g_strdup_printf("%.*s#%u", (int)strcspn(id, "@"), id, refill);
    if (g_strcmp0(name, self->filled_for) == 0)
        return true;
    g_clear_pointer(&self->filled_for, g_free);
    trial_clear(&self->current);
    random_source source = random_from(self->setup.seed, name);
    classay_error error;
    if (trial_plan(&self->current, id, self->setup.vectors, &error) != CLASSAY_OK ||
        trial_fill(&self->current, &source, &error) != CLASSAY_OK) {
        verdict_set(result, SKIP, "%s", error.message);
        return false;
    }
    self->filled_for = g_steal_pointer(&name);
    return true;
}

static bool call_once(worker_process *worker, const trial *prepared, json_t *record,
                      verdict *result)
{
    (void)prepared;
    (void)record;
    return worker_call(worker, 1, &(double){0}, result);
}

/* Keeps the first run's outputs, and holds the later ones to them. */
static void check_same_bits(const trial *prepared, void *first[MAX_ARRAYS], verdict *result)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const job_array *array = &prepared->work.arrays[i];
        if (array->role > INPUT && !first[i])
            first[i] = g_memdup2(prepared->arrays[i], array->bytes);
        else if (array->role > INPUT && memcmp(first[i], prepared->arrays[i], array->bytes) != 0)
            verdict_set(result, FAIL, "%s differs between two runs on the same input", array->name);
    }
}

static void run_repeats(runner *self, json_t *record, verdict *result)
{
    trial *prepared = &self->current;
    exercise_function *exercise = self->setup.exercise ? self->setup.exercise : call_once;
    void *first_outputs[MAX_ARRAYS] = {0};
    for (unsigned repeat = 0; repeat < prepared->repeats && result->status == PASS; repeat++) {
        trial_poison_outputs(prepared);
        if (worker_send(&self->worker, prepared, result) &&
            exercise(&self->worker, prepared, record, result) &&
            worker_receive(&self->worker, prepared, result))
            trial_judge(prepared, leeway_of(self), result);
        if (prepared->repeats > 1 && result->status == PASS &&
            self->subject.claims & CLASSAY_REPEATABLE)
            check_same_bits(prepared, first_outputs, result);
    }
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        g_free(first_outputs[i]);
}

/* A worker that has failed is not used again. */
static verdict attempt(runner *self, const char *id, const trial *plan, json_t *record,
                       bool *was_fresh)
{
    verdict result = {0};
    g_string_truncate(self->worker.printed, 0);
    *was_fresh = true;
    if (start_worker(self, case_variant(id), plan->out_of_order, &result)) {
        *was_fresh = g_hash_table_size(self->built) == 0;
        self->worker.seconds = time_limit(self, id, plan);
    }
    for (unsigned refill = 0; refill < plan->refills && result.status == PASS; refill++)
        if (fill(self, id, refill, &result))
            run_repeats(self, record, &result);
    if (!is_failure(result.status))
        return result;

    worker_stop(&self->worker, false);
    g_autofree char *printed = printable(self->worker.printed->str);
    if (*printed)
        json_object_set_new(record, "output", json_string(printed));
    return result;
}

verdict runner_judge(runner *self, const char *id, json_t *record)
{
    verdict first = {0};
    trial plan;
    classay_error error;
    if (trial_plan(&plan, id, self->setup.vectors, &error) != CLASSAY_OK)
        verdict_set(&first, SKIP, "%s", error.message);
    else if (!is_last_kind(self, case_variant(id), plan.out_of_order))
        memset(self->timeouts, 0, sizeof self->timeouts);
    if (first.status != PASS || !can_run(self, &plan, &first))
        return first;

    bool was_fresh;
    verdict result = first = attempt(self, id, &plan, record, &was_fresh);
    /* A fresh worker's hang is already this case's own, and would be slow to see twice. */
    if (is_failure(first.status) && !(first.status == TIMEOUT && was_fresh) &&
        !*self->setup.interrupted) {
        result = attempt(self, id, &plan, record, &was_fresh);
        if (!is_failure(result.status))
            verdict_set(&result, FLAKY, "passed in a fresh worker, after a %s: %s",
                        status_names[first.status], first.message);
    }
    unsigned *timeouts = &self->timeouts[plan.work.algorithm];
    *timeouts = result.status == TIMEOUT ? *timeouts + 1 : 0;
    return result;
}
