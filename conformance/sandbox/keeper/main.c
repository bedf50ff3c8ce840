/* Runs commands in a sandbox and holds them to its limits. orders.h has the protocol. */
#include "keeper.h"

#include <glib.h>

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 25, NOT_FOUND_STATUS = 127 };

typedef struct {
    char words[MOST_ORDER_BYTES];
    size_t length;
    int descriptors[COMMAND_DESCRIPTORS];
    bool starts_a_command;
} order;

/* Returns false once the owner has gone. */
static bool take_order(order *next)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof next->descriptors)];
    struct msghdr message = {.msg_iov = &(struct iovec){next->words, sizeof next->words},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t got = recvmsg(KEEPER_CONTROL, &message, MSG_CMSG_CLOEXEC);
    next->length = got > 0 ? (size_t)got : 0;
    next->starts_a_command = got > 0 && message.msg_controllen > 0;
    if (next->starts_a_command)
        memcpy(next->descriptors, CMSG_DATA((struct cmsghdr *)control), sizeof next->descriptors);
    return got > 0;
}

G_NORETURN static void become_command(const keeper_terms *terms, order *given)
{
    static const int sources[] = {COMMAND_INPUT, COMMAND_OUTPUT, COMMAND_OUTPUT, COMMAND_CHANNEL,
                                  COMMAND_METER};
    for (int i = 0; i < (int)G_N_ELEMENTS(sources); i++)
        dup2(given->descriptors[sources[i]], i);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    confine(terms);

    const bool is_in_scratch = chdir(terms->scratch) == 0;
    mkdir(HOME_FOLDER, 0700);
    mkdir(WORK_FOLDER, 0700);
    if (!is_in_scratch || chdir(WORK_FOLDER) != 0)
        err(EXIT_FAILURE, "cannot enter the submission's folder");

    GPtrArray *words = g_ptr_array_new();
    for (char *word = given->words; word < given->words + given->length; word += strlen(word) + 1)
        g_ptr_array_add(words, word);
    g_ptr_array_add(words, NULL);
    execvp(given->words, (char **)words->pdata);
    err(NOT_FOUND_STATUS, "%s", given->words);
}

/* Returns whether the command itself has ended. Orphans come here too. */
static bool reap(pid_t command, int options, keeper_ending *ending)
{
    int outcome;
    const pid_t ended = waitpid(-1, &outcome, options);
    if (ended == command)
        ending->outcome = outcome;
    return ended == command;
}

static keeper_ending watch(const keeper_terms *terms, pid_t command, int deaths)
{
    keeper_ending ending = {0};
    struct pollfd news[] = {{KEEPER_CONTROL, POLLIN, 0}, {deaths, POLLIN, 0}};
    bool has_ended = false;
    while (!has_ended && !news[0].revents && ending.limit == NO_LIMIT) {
        poll(news, G_N_ELEMENTS(news), WATCH_MILLISECONDS);
        struct signalfd_siginfo death;
        while (read(deaths, &death, sizeof death) > 0)
            continue;
        ending.limit = find_broken_limit(terms);
        for (siginfo_t next = {0};
             !has_ended && waitid(P_ALL, 0, &next, WEXITED | WNOHANG | WNOWAIT) == 0 && next.si_pid;
             next.si_pid = 0)
            has_ended = reap(command, WNOHANG, &ending);
    }
    while (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0) {
        kill_descendants(terms);
        reap(command, 0, &ending);
    }
    return ending;
}

static void serve(const keeper_terms *terms, int deaths)
{
    static order next;
    keeper_ending ending = {0};
    send(KEEPER_CONTROL, &ending, sizeof ending, MSG_NOSIGNAL);
    while (take_order(&next)) {
        if (!next.starts_a_command)
            continue;
        const pid_t command = fork();
        if (command < 0)
            return;
        if (command == 0)
            become_command(terms, &next);
        for (size_t i = 0; i < COMMAND_DESCRIPTORS; i++)
            close(next.descriptors[i]);
        ending = watch(terms, command, deaths);
        send(KEEPER_CONTROL, &ending, sizeof ending, MSG_NOSIGNAL);
    }
}

int main(void)
{
    keeper_terms terms;
    if (recv(KEEPER_CONTROL, &terms, sizeof terms, 0) != sizeof terms)
        errx(2, "this is started by `classay grade`");
    fcntl(KEEPER_CONTROL, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_DUMPABLE, 0); /* so that no command can trace its keeper */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    umask(022);

    sigset_t child_deaths;
    sigemptyset(&child_deaths);
    sigaddset(&child_deaths, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_deaths, NULL);
    /* This takes descriptor 4, so that no order's descriptors are where a command's must go. */
    const int deaths = signalfd(-1, &child_deaths, SFD_NONBLOCK | SFD_CLOEXEC);
    if (deaths < 0)
        err(EXIT_FAILURE, "cannot watch for children");

    if (!terms.is_in_bubblewrap &&
        (mkdir(terms.scratch, 0700) != 0 ||
         (geteuid() == 0 && chown(terms.scratch, terms.user, terms.user) != 0)))
        err(EXIT_FAILURE, "cannot make %s", terms.scratch);
    serve(&terms, deaths);
    if (!terms.is_in_bubblewrap)
        execl("/bin/sh", "sh", "-c", "chmod -R u+rwx \"$0\"; rm -rf \"$0\"", terms.scratch, NULL);
    return 0;
}
