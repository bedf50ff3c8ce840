/* What another process prints, taken from a pipe while waiting for that process. */
#ifndef CLASSAY_TRANSCRIPT_H
#define CLASSAY_TRANSCRIPT_H

#include <glib.h>

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GString *text; /* the start and the end */
    size_t kept_bytes;
    uint64_t bytes, most_bytes;
    int pipe; /* -1 when there is none */
} transcript;

transcript transcript_new(size_t kept_bytes, uint64_t most_bytes);
void transcript_forget(transcript *self);
void transcript_clear(transcript *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(transcript, transcript_clear)

/* Returns the descriptor to print to, for the caller to close. */
int transcript_connect(transcript *self);

/* Takes what is still in the pipe, and closes it. */
void transcript_disconnect(transcript *self);

/* Waits for an event on a descriptor. Gives up at the deadline, an interruption or a flood. */
bool transcript_await(transcript *self, int descriptor, short event, double deadline,
                      const volatile sig_atomic_t *interrupted);

static inline bool transcript_is_flooded(const transcript *self)
{
    return self->bytes > self->most_bytes;
}

#endif
