#include "assignment.h"

#include "allowance.h"
#include "parallel.h"
#include "speed.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#define TRYING_SECONDS 60.0

uint64_t derived_seed(const assignment *self, unsigned purpose)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64 " %u", self->run.seed, purpose);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[15] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

run_setup run_setup_inside(const assignment *self, sandbox *box, GPtrArray *strings)
{
    char *preload = g_strdup_printf("LD_PRELOAD=%s/meter.so", box->provided);
    const char *const words[] = {"env", preload, NULL};
    void *wrapper = g_memdup2(words, sizeof words);
    g_ptr_array_add(strings, preload);
    g_ptr_array_add(strings, wrapper);

    run_setup setup = self->run;
    setup.tools = box->provided;
    setup.box = box;
    setup.wrapper = wrapper;
    setup.keeps_wrong_workers = true;
    setup.seconds = self->rules.case_seconds;
    return setup;
}

static bool has_command(sandbox *box, const char *name)
{
    g_auto(transcript) printed = transcript_new(256, UINT64_MAX);
    return sandbox_run(box, (const char *[]){"sh", "-c", "command -v \"$0\"", name, NULL}, -1, -1,
                       TRYING_SECONDS, &printed, &(verdict){0});
}

static classay_status try_sandbox(assignment *self, classay_error *error)
{
    g_auto(sandbox) box = {0};
    classay_error reason;
    if (sandbox_open(&box, &self->box, &reason) != CLASSAY_OK)
        return CLASSAY_FAIL(
            error, CLASSAY_NO_DEVICE, "no sandbox can be made, so nothing was run: %s%s",
            reason.message,
            self->box.trusts_container
                ? ""
                : "\nIt takes bubblewrap 0.7 or later, and the right to make namespaces. If this "
                  "container is itself the sandbox, say so with --container-is-sandbox.");

    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    run_setup setup = run_setup_inside(self, &box, strings);
    setup.program = "true";
    setup.seconds = TRYING_SECONDS;
    runner *trial_run = runner_new(&setup);
    const verdict started = runner_start(trial_run);
    runner_close(trial_run);
    if (started.status != PASS)
        return CLASSAY_FAIL(
            error, CLASSAY_NO_DEVICE,
            "not even an empty submission can run in the sandbox: %s\nIf the driver "
            "lies outside /usr and /opt, name its folder with --share.",
            started.message);

    self->has_oclgrind = self->run.device && has_command(&box, "oclgrind");
    if (!has_command(&box, "unzip"))
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                            "grading needs unzip, which is not installed");
    return CLASSAY_OK;
}

static void check_group(assignment *self, const rubric_group *group)
{
    settings_file *file = &self->rules.file;
    const classay_device *device = self->run.device;
    if (group->kind == RACE_GROUP && !self->has_oclgrind)
        settings_refuse(file, group->line, "the race check needs %s",
                        device ? "oclgrind, which is not installed" : "an OpenCL device");
    for (size_t i = 0; i < group->ids->len && file->error.status == CLASSAY_OK; i++) {
        const char *id = group->ids->pdata[i];
        trial plan;
        trial_plan(&plan, id, self->run.vectors, NULL);
        const char *lack = lack_of_memory(&plan, device, device != NULL);
        if (!lack && job_bytes(&plan.work) > (double)(self->rules.limits.memory_mib << 20) &&
            (!device || device->shares_host_memory))
            lack = "its arrays alone are larger than memory-mib";
        const verdict tried =
            !lack && group->kind == SPEED_GROUP ? try_reference(self, group, id) : (verdict){0};
        if (lack)
            settings_refuse(file, group->line, "%s: %s", id, lack);
        else if (tried.status != PASS)
            settings_refuse(file, group->line, "%s cannot be timed on %s: %s", group->against, id,
                            tried.message);
    }
}

static char *make_digest(const assignment *self)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s %" PRIu64 " %g\n%s", CLASSAY_VERSION, self->task, self->run.seed,
                    self->run.time_scale, self->rules.plain->str);
    for (size_t i = 0; i < self->rules.parts->len; i++) {
        const rubric_part *part = rubric_part_at(&self->rules, i);
        g_string_append_printf(text, "%s\n%s%s\n", part->build, part->program ? "run " : "load ",
                               part->program ? part->program : part->plugin);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

classay_status assignment_check_room(const assignment *self, classay_error *error)
{
    const uint64_t mib = self->rules.limits.disk_mib;
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < mib << 20)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                            "`ulimit -f` is below the rubric's disk-mib, %" PRIu64, mib);
    struct statvfs disk; /* one with no fixed size has no blocks */
    if (self->box.trusts_container && statvfs(g_get_tmp_dir(), &disk) == 0 && disk.f_blocks > 0 &&
        (uint64_t)disk.f_bavail * disk.f_frsize < mib << 20)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                            "%s has less room than the rubric's disk-mib, %" PRIu64,
                            g_get_tmp_dir(), mib);
    return CLASSAY_OK;
}

classay_status assignment_prepare(assignment *self, classay_error *error)
{
    self->digest = make_digest(self);
    self->store = trial_store_new(self->run.vectors, host_memory_bytes() / 4);
    self->run.store = &self->store;
    self->box.limits = self->rules.limits;
    for (size_t i = 0; i < self->rules.parts->len; i++)
        if (rubric_part_at(&self->rules, i)->needs_kernels && !self->run.device)
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                                "the rubric requires kernels, so --device cannot be ref");

    classay_status status = assignment_check_room(self, error);
    if (status == CLASSAY_OK)
        status = try_sandbox(self, error);
    if (status != CLASSAY_OK)
        return status;
    for (size_t i = 0; i < self->rules.groups->len; i++)
        check_group(self, rubric_group_at(&self->rules, i));
    return (*error = self->rules.file.error).status;
}

void assignment_store_trials(assignment *self)
{
    for (size_t i = 0; i < self->rules.groups->len; i++) {
        const rubric_group *group = rubric_group_at(&self->rules, i);
        for (size_t j = 0; j < group->ids->len && !*self->run.interrupted; j++) {
            const char *id = group->ids->pdata[j];
            for (unsigned call = 0; group->kind == SPEED_GROUP && call <= TIMED_CALLS; call++)
                trial_store_prepare(&self->store, id, derived_seed(self, call));
            if (group->kind != SPEED_GROUP)
                trial_store_prepare(&self->store, id,
                                    group->is_hidden ? self->run.seed : VISIBLE_SEED);
        }
    }
}

void assignment_clear(assignment *self)
{
    rubric_clear(&self->rules);
    trial_store_clear(&self->store);
    g_free(self->digest);
    g_free(self->out);
    g_strfreev(self->secrets);
}
