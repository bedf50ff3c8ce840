/* Signals end a run early, but with its reports written. */
#ifndef CLASSAY_INTERRUPTION_H
#define CLASSAY_INTERRUPTION_H

#include <signal.h>

/* The signal's number, or 0. */
extern volatile sig_atomic_t interrupted;

void catch_interruptions(void);

/* Dies of the signal, if there was one, so that a shell loop around the command stops too. */
void pass_on_interruption(void);

#endif
