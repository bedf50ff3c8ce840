#include "interruption.h"

#include <glib.h>

#include <stdio.h>
#include <unistd.h>

volatile sig_atomic_t interrupted;

/* The first signal ends the run with its reports written, and a Ctrl-C a little later ends it at
 * once. `timeout` sends each of its signals twice. */
static void note_interruption(int signal_number)
{
    static volatile sig_atomic_t first_second;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!interrupted)
        first_second = (sig_atomic_t)now.tv_sec;
    else if (signal_number == SIGINT && now.tv_sec > first_second + 1)
        _exit(128 + SIGINT);
    interrupted = signal_number;
}

void catch_interruptions(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue; /* as under nohup */
        action.sa_handler = note_interruption;
        action.sa_flags = SA_RESTART;
        sigaction(signals[i], &action, NULL);
    }
}

void pass_on_interruption(void)
{
    if (interrupted && signal(interrupted, SIG_DFL) != SIG_ERR && fflush(stdout) == 0)
        raise(interrupted);
}
