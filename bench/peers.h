/* The other libraries that are timed beside a subject. Each has a worker of its own. */
#ifndef CLASSAY_PEERS_H
#define CLASSAY_PEERS_H

#include "runner.h"

enum { MOST_PEERS = 7 };

typedef struct {
    const char *name, *module;
    unsigned algorithm; /* ALGORITHM_COUNT for all */
    runner *cases;
} peer;

/* Those that are installed and suit the run. Their runners have the same exercise and store. */
size_t find_peers(const run_setup *setup, peer peers[MOST_PEERS]);

#endif
