#ifndef CLASSAY_FILE_SIZE_LIMIT_H
#define CLASSAY_FILE_SIZE_LIMIT_H

#include <signal.h>

static inline void do_nothing_on(int signal_number)
{
    (void)signal_number;
}

/* A write past `ulimit -f` then fails as on a full disk. SIG_IGN would pass on to the subjects. */
static inline void survive_file_size_limit(void)
{
    signal(SIGXFSZ, do_nothing_on);
}

#endif
