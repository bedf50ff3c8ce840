#include "transcript.h"

#include "clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, BLOCK_BYTES = 1 << 16, MOST_LAST_BLOCKS = 16 };

transcript transcript_new(size_t kept_bytes, uint64_t most_bytes)
{
    return (transcript){g_string_new(NULL), kept_bytes, 0, most_bytes, -1};
}

void transcript_forget(transcript *self)
{
    g_string_truncate(self->text, 0);
    self->bytes = 0;
}

void transcript_clear(transcript *self)
{
    transcript_disconnect(self);
    g_string_free(self->text, TRUE);
}

int transcript_connect(transcript *self)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        g_error("cannot make a pipe: %s", g_strerror(errno));
    fchmod(ends[1], 0622); /* a process of another user may open it again, as /dev/stderr */
    self->pipe = ends[0];
    return ends[1];
}

static bool take_block(transcript *self)
{
    char block[BLOCK_BYTES];
    const ssize_t got = read(self->pipe, block, sizeof block);
    if (got <= 0)
        return false;
    for (ssize_t i = 0; i < got; i++)
        block[i] = (char)(block[i] ? block[i] : '?');
    g_string_append_len(self->text, block, got);
    self->bytes += (uint64_t)got;
    if (self->text->len > self->kept_bytes) {
        g_string_erase(self->text, (gssize)self->kept_bytes / 2,
                       (gssize)(self->text->len - self->kept_bytes));
        g_string_overwrite(self->text, self->kept_bytes / 2, "\n[...]\n");
    }
    return true;
}

void transcript_disconnect(transcript *self)
{
    if (self->pipe < 0)
        return;
    struct pollfd rest = {self->pipe, POLLIN, 0};
    for (int i = 0; i < MOST_LAST_BLOCKS && poll(&rest, 1, 0) > 0 && take_block(self); i++)
        continue;
    close(self->pipe);
    self->pipe = -1;
}

bool transcript_await(transcript *self, int descriptor, short event, double deadline,
                      const volatile sig_atomic_t *interrupted)
{
    struct pollfd watched[] = {{descriptor, event, 0}, {self->pipe, POLLIN, 0}};
    while (!*interrupted && seconds_now() < deadline && !transcript_is_flooded(self)) {
        if (poll(watched, G_N_ELEMENTS(watched), POLL_MILLISECONDS) <= 0)
            continue;
        if (watched[1].revents && !take_block(self))
            watched[1].fd = -1;
        if (watched[0].revents)
            return true;
    }
    return false;
}
