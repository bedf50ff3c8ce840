/* What passes between a sandbox's owner and its keeper, the first process inside.
 *
 * `classay-keeper` reads its terms from the control socket and answers with an empty ending. It
 * then runs one command at a time. An order is the command's words, each ended by a NUL, with four
 * descriptors; an order with no descriptors stops the command. Each command gets one ending, sent
 * once all that it started is gone. */
#ifndef CLASSAY_ORDERS_H
#define CLASSAY_ORDERS_H

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { KEEPER_CONTROL = 3, MOST_ORDER_BYTES = 1 << 16 };

/* The last two become the command's descriptors 3 and 4. */
enum { COMMAND_INPUT, COMMAND_OUTPUT, COMMAND_CHANNEL, COMMAND_METER, COMMAND_DESCRIPTORS };

/* In the scratch folder: where commands run, and their $HOME with its kernel cache. */
#define WORK_FOLDER "submission"
#define HOME_FOLDER "home"

enum { MOST_FILES = 50000 };

typedef struct {
    char scratch[PATH_MAX];
    bool is_in_bubblewrap; /* then the scratch folder is a file system of its own */
    uint64_t memory_bytes, disk_bytes, threads;
    uint32_t user; /* whom a keeper that is root runs commands as */
    cpu_set_t cores;
} keeper_terms;

typedef enum { NO_LIMIT, MEMORY_LIMIT, DISK_LIMIT, PROCESS_LIMIT } broken_limit;

typedef struct {
    int outcome; /* as waitpid gives it */
    broken_limit limit;
} keeper_ending;

#endif
