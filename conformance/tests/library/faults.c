/* Makes each OpenCL call and each allocation of each operation fail in turn. */
#include "operations.h"
#include "saboteur.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    cl_command_queue queue;
    workbench *bench;
    const operation *tried;
    const char *victim;
    long faults, complaints;
} trials;

static void expect(trials *all, bool holds, const char *complaint)
{
    if (!holds && all->complaints++ < 50)
        printf("%s (%s), after a failure of %s: %s\n", all->tried->name,
               all->tried->variant ? all->tried->variant : "no handle",
               all->victim ? all->victim : "nothing", complaint);
}

static void expect_success(trials *all, classay_handle *handle)
{
    classay_error error = {0};
    const classay_status status = all->tried->run(all->bench, handle, &error);
    expect(all, status == CLASSAY_OK, error.message);
    expect(all, all->tried->is_sound(all->bench, status), "the next result is wrong");
}

/* Returns false once the operation has too few calls for the plan. */
static bool try_once(trials *all, classay_handle *handle, sabotage plan)
{
    classay_error error = {0};
    sabotage_begin(plan);
    const classay_status status = all->tried->run(all->bench, handle, &error);
    all->victim = sabotage_end();
    all->faults += all->victim != NULL;

    /* Listing passes over a broken device if there is another, and NVIDIA's buffer is optional. */
    const bool may_succeed =
        all->victim && (strcmp(all->victim, "clCreateBufferNV") == 0 ||
                        (strcmp(all->tried->name, "open") == 0 && strstr(all->victim, "clGet")));
    if (!all->victim)
        expect(all, status == CLASSAY_OK, error.message);
    else if (status != CLASSAY_OK || !may_succeed)
        expect(all, status != CLASSAY_OK && error.status == status && *error.message,
               "there is no error with a message");
    expect(all, all->tried->is_sound(all->bench, status), "the outputs mislead");
    expect_success(all, handle);
    return all->victim != NULL;
}

static classay_handle *new_handle(const trials *all)
{
    classay_handle *handle = NULL;
    if (all->tried->variant && classay_create(all->queue, all->tried->variant, &handle, NULL))
        exit(EXIT_FAILURE);
    return handle;
}

static void try_every_call(trials *all, bool with_new_handles)
{
    const long held = things_held();

    /* A new handle builds and allocates. That is slow, so arguments are left to the used one. */
    bool has_more = with_new_handles || !all->tried->variant;
    for (long call = 1; has_more; call++) {
        classay_handle *handle = new_handle(all);
        has_more = try_once(all, handle, (sabotage){call, .spares_arguments = true});
        classay_destroy(handle);
        expect(all, things_held() == held, "something leaked");
    }

    classay_handle *used = new_handle(all);
    expect_success(all, used);
    for (int keeps_failing = 0; used && keeps_failing < 2; keeps_failing++)
        for (long call = 1; try_once(all, used, (sabotage){call, keeps_failing, keeps_failing});)
            call++;
    classay_destroy(used);
    expect(all, things_held() == held, "something leaked from a used handle");
}

int main(int argc, char **argv)
{
    const bool is_unordered = argc > 1 && strcmp(argv[1], "unordered") == 0;
    trials all = {open_queue(is_unordered ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0)};
    all.bench = workbench_new(all.queue);
    for (all.tried = operations; all.tried->name; all.tried++) {
        const long before = all.faults;
        try_every_call(&all, !is_unordered);
        expect(&all, all.faults > before, "no call was made to fail");
        printf("%5ld faults in %s\n", all.faults - before, all.tried->name);
    }
    workbench_free(all.bench);
    classay_release_queue(all.queue);
    printf("%ld faults, %ld complaints\n", all.faults, all.complaints);
    return all.complaints > 0;
}
