/* The runner's end of a worker. Each step returns false after putting the reason in the verdict. */
#ifndef CLASSAY_WORKER_PROCESS_H
#define CLASSAY_WORKER_PROCESS_H

#include "sandbox/sandbox.h"
#include "trial.h"

#include <signal.h>

typedef struct {
    sandbox *box; /* where it runs, or NULL */
    bool is_running;
    GPid pid;
    int channel;
    transcript printed;
    greeting hello;
    double seconds; /* the limit of each step */
    double longest_call;
    unsigned copies, latest_copy; /* of the arrays that it holds, and the one last called on */
    const volatile sig_atomic_t *interrupted;
} worker_process;

bool worker_start(worker_process *self, const char *const *arguments, verdict *result);
bool worker_send(worker_process *self, const trial *prepared, verdict *result);

/* `elapsed` is by this process's clock, which the subject cannot touch. */
bool worker_call(worker_process *self, uint64_t calls, double *elapsed, verdict *result);

/* Poisons the outputs that the last of so many further calls will write, and that are then fetched.
 */
bool worker_spoil_outputs(worker_process *self, uint64_t calls, verdict *result);

/* Keeps a worker's idle threads from spinning while another is timed. */
void worker_suspend(const worker_process *self, bool suspends);

/* Sends a POKE or a PEEK. The samples that a PEEK brings replace those of the request. */
bool worker_exchange_samples(worker_process *self, request *order, verdict *result);

/* Takes the outputs into the trial. An input that came back changed is a failure. */
bool worker_receive(worker_process *self, trial *prepared, verdict *result);

/* Ends the worker and all that it started. A trusted one first gets a moment to tidy up. */
void worker_stop(worker_process *self, bool is_trusted);

#endif
