/* A place where untrusted commands run, one at a time, within limits. Its files last as long as it
 * does. docs/sandbox.md says what it shuts out. */
#ifndef CLASSAY_SANDBOX_H
#define CLASSAY_SANDBOX_H

#include "meter.h"
#include "orders.h"
#include "transcript.h"
#include "verdict.h"

#include <classay/status.h>

#include <signal.h>

typedef struct {
    uint64_t memory_mib, disk_mib, output_mib, processes;
} sandbox_limits;

typedef struct {
    const char *provided;  /* the folder with the keeper, and all else of ours that commands see */
    bool trusts_container; /* then there is no bubblewrap */
    sandbox_limits limits;
    bool is_for_timing;
    unsigned share, shares;                   /* of the cores, counted from 0 */
    const char *const *shown, *const *hidden; /* besides the system's; real paths, then NULL */
    const volatile sig_atomic_t *interrupted;
} sandbox_setup;

typedef struct {
    sandbox_setup setup;
    char *scratch, *work, *provided; /* as commands see them */
    launch_meter *meter;

    GPid pid;
    int control, meter_file;
    bool is_lost; /* the keeper stopped answering, so every command fails */
} sandbox;

/* Clear the sandbox after a failure too. That removes its files. */
classay_status sandbox_open(sandbox *self, const sandbox_setup *setup, classay_error *error);
void sandbox_clear(sandbox *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sandbox, sandbox_clear)

/* Starts a command with `channel` as its descriptor 3. That and `input` may be -1. */
void sandbox_start(sandbox *self, const char *const *arguments, int input, int output, int channel);

/* Ends the command and all that it started, and returns its outcome as waitpid would. If it broke
 * a limit, that goes into the verdict. */
int sandbox_stop(sandbox *self, const transcript *printed, verdict *result);

/* Runs a command to its end, and fails the verdict unless it succeeds in time. */
bool sandbox_run(sandbox *self, const char *const *arguments, int input, int channel,
                 double seconds, transcript *printed, verdict *result);

/* bubblewrap.c: adds the words that come before the keeper's name. */
void add_bubblewrap_arguments(GStrvBuilder *words, const sandbox *self);

#endif
