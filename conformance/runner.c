#include "runner.h"

#include "algorithm.h"
#include "allowance.h"
#include "heat/exact_heat.h"
#include "results.h"
#include "text.h"

#define START_SECONDS 60.0
#define MOST_OPERATIONS_EXPLAINED 1e8 /* finding a cause may run the oracle again */
enum { MOST_PICTURES = 24, KEPT_OUTPUT_BYTES = 4096 };

struct runner {
    run_setup setup;
    char subject_name[64];
    double slowness;
    unsigned pictures;
    const char *recording_folder;

    worker_process worker;
    char *worker_variant;
    bool worker_is_out_of_order, worker_has_erred;
    GHashTable *built; /* the kinds of case that this worker has run, and so compiled */

    trial_store own_store;
    trial *current;
};

char *shipped_module(const run_setup *setup, const char *name, size_t length)
{
    return g_strdup_printf("%s/%.*s.so", setup->tools, (int)length, name);
}

bool names_shipped_subject(const char *variant)
{
    return variant[strspn(variant, G_CSET_a_2_z "-")] == ':' &&
           !g_str_has_prefix(variant, "program:");
}

/* A --plugin that is not a path is a shipped subject too. */
static char *find_module(const run_setup *setup, const char *variant, const char **subject_variant)
{
    const size_t prefix = strcspn(variant, ":");
    if (names_shipped_subject(variant)) {
        *subject_variant = variant + prefix + 1;
        return shipped_module(setup, variant, prefix);
    }
    *subject_variant = setup->program ? setup->program : variant;
    if (setup->plugin && strpbrk(setup->plugin, "./"))
        return g_canonicalize_filename(setup->plugin, NULL);
    const char *name = setup->plugin    ? setup->plugin
                       : setup->program ? "program"
                       : setup->device  ? "builtin"
                                        : "ref";
    return shipped_module(setup, name, strlen(name));
}

static double allowed_seconds(const runner *self, double usual)
{
    return self->setup.time_scale * (self->setup.seconds > 0 ? self->setup.seconds : usual);
}

static bool start_worker(runner *self, const char *variant, bool out_of_order, verdict *result)
{
    const run_setup *setup = &self->setup;
    if (setup->program && *variant && !names_shipped_subject(variant)) {
        result->is_misuse = verdict_set(result, FAIL, "a program has no variants");
        return false;
    }
    if (self->worker.is_running && strcmp(self->worker_variant, variant) == 0 &&
        self->worker_is_out_of_order == out_of_order)
        return true;
    worker_stop(&self->worker, true);
    transcript_forget(&self->worker.printed);
    g_hash_table_remove_all(self->built);
    g_free(self->worker_variant);
    self->worker_variant = g_strdup(variant);
    self->worker_is_out_of_order = out_of_order;
    self->worker_has_erred = false;

    const char *subject_variant;
    g_autofree char *module = find_module(setup, variant, &subject_variant);
    if (!setup->box && g_str_has_prefix(module, setup->tools) &&
        !g_file_test(module, G_FILE_TEST_EXISTS)) {
        result->is_misuse = verdict_set(
            result, FAIL,
            "there is no %s; a shipped plug-in is built only where its library is found", module);
        return false;
    }
    g_autofree char *executable = g_build_filename(
        setup->tools, self->recording_folder ? "classay-recorder" : "classay-worker", NULL);
    char device[24] = "ref";
    if (setup->device)
        g_snprintf(device, sizeof device, "%zu", setup->device_index);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_words(builder, setup->wrapper);
    ADD_WORDS(builder, executable, module, device, out_of_order ? "unordered" : "ordered",
              subject_variant, self->recording_folder);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    self->worker.seconds = allowed_seconds(self, START_SECONDS);
    if (!worker_start(&self->worker, (const char *const *)words, result))
        return false;

    /* Once a device is lost, its index may lead to another. */
    if (!setup->device || strncmp(self->worker.hello.device, setup->device->name,
                                  sizeof self->worker.hello.device) == 0)
        return true;
    verdict_set(result, FAIL, "device %s is no longer %s", device, setup->device->name);
    return false;
}

runner *runner_new(const run_setup *setup)
{
    runner *self = g_new0(runner, 1);
    self->setup = *setup;
    self->slowness = 1;
    self->built = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->own_store = trial_store_new(setup->vectors, 0);
    if (!setup->store)
        self->setup.store = &self->own_store;
    const uint64_t most_output =
        setup->box ? setup->box->setup.limits.output_mib << 20 : UINT64_MAX;
    self->worker = (worker_process){.box = setup->box,
                                    .printed = transcript_new(KEPT_OUTPUT_BYTES, most_output),
                                    .interrupted = setup->interrupted};
    return self;
}

verdict runner_start(runner *self)
{
    const GString *printed = self->worker.printed.text;
    verdict result = {0};
    if (start_worker(self, self->setup.variant ? self->setup.variant : "", false, &result)) {
        g_strlcpy(self->subject_name, self->worker.hello.name, sizeof self->subject_name);
    } else if (printed->len > 0) {
        g_strlcat(result.message, "\n", sizeof result.message);
        g_strlcat(result.message, printed->str, sizeof result.message);
    }
    return result;
}

void runner_close(runner *self)
{
    worker_stop(&self->worker, true);
    transcript_clear(&self->worker.printed);
    g_hash_table_unref(self->built);
    trial_store_clear(&self->own_store);
    g_free(self->worker_variant);
    g_free(self);
}

void runner_rest(runner *self)
{
    worker_stop(&self->worker, true);
}

run_setup *runner_setup(runner *self)
{
    return &self->setup;
}

const trial *runner_latest_trial(const runner *self)
{
    return self->current;
}

const char *runner_subject_name(const runner *self)
{
    return self->subject_name;
}

/* Skips what cannot run before any time goes into its input. */
static bool can_run(const runner *self, const trial *plan, verdict *result)
{
    const classay_device *device = self->setup.device;
    const unsigned forms = self->worker.hello.forms[plan->work.algorithm];
    const char *lack =
        lack_of_memory(plan, device, device && form_used(&plan->work, forms) != HOST_FORM);
    if (!forms)
        result->is_declined = verdict_set(result, SKIP, "the subject has no %s",
                                          algorithms[plan->work.algorithm]->name);
    else if (plan->needed_claims & ~self->worker.hello.claims)
        result->is_declined =
            verdict_set(result, SKIP, "the subject does not claim %s", plan->claims_in_words);
    else if (self->setup.program && plan->unfit_for_programs)
        verdict_set(result, SKIP, "%s", plan->unfit_for_programs);
    else if (lack)
        verdict_set(result, SKIP, "%s", lack);
    return result->status == PASS;
}

static leeway leeway_of(const runner *self)
{
    const classay_device *device = self->setup.device;
    const bool is_exact = !device || heat_can_be_exact(device);
    return (leeway){.may_flush_f32 = device && !device->keeps_subnormals,
                    .has_exact_heat = is_exact && self->worker.hello.claims & CLASSAY_EXACT_HEAT};
}

static bool fill(runner *self, const char *id, unsigned refill, verdict *result)
{
    classay_error error;
    if (trial_store_get(self->setup.store, id, self->setup.seed, refill, &self->current, &error) !=
        CLASSAY_OK)
        verdict_set(result, SKIP, "%s", error.message);
    return result->status == PASS;
}

static bool call_once(worker_process *worker, trial *prepared, json_t *record, void *user,
                      verdict *result)
{
    (void)record;
    (void)user;
    return worker_send(worker, prepared, result) && worker_call(worker, 1, &(double){0}, result) &&
           worker_receive(worker, prepared, result);
}

/* Keeps the first run's outputs, and holds the later ones to them. */
static void check_same_bits(const trial *prepared, void *first[MAX_ARRAYS], verdict *result)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const job_array *array = &prepared->work.arrays[i];
        if (array->role > INPUT && !first[i])
            first[i] = g_memdup2(prepared->arrays[i], array->bytes);
        else if (array->role > INPUT && memcmp(first[i], prepared->arrays[i], array->bytes) != 0)
            result->found.needs_the_suite = verdict_set(
                result, FAIL, "%s differs between two runs on the same input", array->name);
    }
}

static void add_explanation(runner *self, json_t *record)
{
    const algorithm *row = algorithms[self->current->work.algorithm];
    g_autofree char *cause = self->current->operations <= MOST_OPERATIONS_EXPLAINED
                                 ? row->explain(self->current, leeway_of(self))
                                 : NULL;
    g_autofree char *values = row->show ? row->show(self->current) : NULL;
    const bool wants_picture =
        row->picture && !json_object_get(record, "picture") && self->pictures++ < MOST_PICTURES;
    g_autofree char *picture = wants_picture ? row->picture(self->current) : NULL;
    set_text_field(record, "cause", cause);
    set_text_field(record, "values", values);
    set_text_field(record, "picture", picture);
}

static void run_repeats(runner *self, json_t *record, verdict *result)
{
    trial *prepared = self->current;
    exercise_function *exercise = record && self->setup.exercise ? self->setup.exercise : call_once;
    void *first_outputs[MAX_ARRAYS] = {0};
    for (unsigned repeat = 0; repeat < prepared->repeats && result->status == PASS; repeat++) {
        trial_poison_outputs(prepared);
        if (exercise(&self->worker, prepared, record, self->setup.exercise_user, result)) {
            trial_judge(prepared, leeway_of(self), result);
            result->is_wrong_output = result->status == FAIL;
            if (result->is_wrong_output && record)
                add_explanation(self, record);
        }
        if (prepared->repeats > 1 && result->status == PASS &&
            self->worker.hello.claims & CLASSAY_REPEATABLE)
            check_same_bits(prepared, first_outputs, result);
    }
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        g_free(first_outputs[i]);
}

/* As a rule, a worker that has failed is not used again. */
static verdict attempt(runner *self, const char *id, json_t *record, bool *was_fresh)
{
    verdict result = {0};
    trial plan = {0};
    classay_error error;
    *was_fresh = true;
    self->current = NULL;
    if (*self->setup.interrupted) {
        verdict_set(&result, SKIP, "interrupted");
    } else if (trial_plan(&plan, id, self->setup.vectors, &error) != CLASSAY_OK) {
        verdict_set(&result, SKIP, "%s", error.message);
    } else if (start_worker(self, case_variant(id), plan.out_of_order, &result) &&
               can_run(self, &plan, &result)) {
        *was_fresh = g_hash_table_size(self->built) == 0;
        char *flavour = g_strndup(id, (size_t)(strchr(strchr(id, '/') + 1, '/') - id));
        const bool is_new = g_hash_table_add(self->built, flavour);
        /* A program starts afresh each time, and the library also builds kernels to suit a size. */
        const bool is_library = !self->setup.plugin && !names_shipped_subject(case_variant(id));
        const bool may_build = is_new || self->setup.program || is_library;
        self->worker.seconds = allowed_seconds(
            self, self->slowness * time_limit(&plan, self->setup.device, may_build));
        self->worker.longest_call = 0;
    }
    for (unsigned refill = 0; result.status == PASS && refill < plan.refills; refill++) {
        if (fill(self, id, refill, &result))
            run_repeats(self, record, &result);
        if (result.is_wrong_output && refill > 0 && record)
            set_text_field(record, "cause",
                           "right for one input, but not for the next in the same buffers: "
                           "something from the earlier call is used again");
    }
    if (result.status == PASS)
        self->slowness = slowness_after(self->slowness, self->worker.longest_call,
                                        self->worker.seconds / self->slowness);
    if (self->setup.expects_silence && self->worker.printed.text->len > 0 &&
        !is_failure(result.status))
        result.found.needs_the_suite =
            verdict_set(&result, FAIL, "the subject or its driver printed something");
    if (is_failure(result.status) && !(result.is_wrong_output && self->setup.keeps_wrong_workers))
        worker_stop(&self->worker, false);
    if (is_failure(result.status) && record && self->worker.printed.text->len > 0)
        set_text_field(record, "output", self->worker.printed.text->str);
    transcript_forget(&self->worker.printed);
    self->worker_has_erred |= result.is_wrong_output;
    return result;
}

verdict runner_attempt(runner *self, const char *id, json_t *record)
{
    /* A wrong output may have come with stray writes, for which the next case is not to blame. */
    const bool is_suspect = self->worker.is_running && self->worker_has_erred;
    const verdict first = attempt(self, id, record, &(bool){0});
    return is_suspect && first.status == CRASH && !first.is_overrun
               ? attempt(self, id, record, &(bool){0})
               : first;
}

verdict runner_record(runner *self, const char *id, const char *folder)
{
    worker_stop(&self->worker, true);
    self->recording_folder = folder;
    const verdict result = runner_attempt(self, id, NULL);
    self->recording_folder = NULL;
    worker_stop(&self->worker, true);
    return result;
}

verdict runner_judge(runner *self, const char *id, json_t *record)
{
    bool was_fresh;
    const verdict first = attempt(self, id, record, &was_fresh);
    /* A fresh worker's hang is already this case's own, and would be slow to see twice. */
    if (!is_failure(first.status) || (first.status == TIMEOUT && was_fresh))
        return first;
    runner_rest(self);
    verdict second = attempt(self, id, record, &was_fresh);
    if (second.status == SKIP)
        return first;
    if (second.status == PASS)
        verdict_set(&second, FLAKY, "passed in a fresh worker, after a %s: %s",
                    status_names[first.status], first.message);
    return second;
}
