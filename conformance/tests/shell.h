/* Runs the built `classay` as a user would: from a shell, in an empty folder. */
#ifndef CLASSAY_TEST_SHELL_H
#define CLASSAY_TEST_SHELL_H

#include <criterion/criterion.h>
#include <glib.h>

typedef struct {
    int status;
    const char *command, *out, *err; /* valid until the next command */
} outcome;

/* $FIXTURES is the folder of input files, and $BUILT that of the test subjects. */
G_GNUC_PRINTF(1, 2) outcome shell(const char *format, ...);

#define PLANTED "--device ref --plugin $BUILT/planted-host.so --variant "

/* Expects the statuses in a results file, with a space after each. */
void expect_statuses(const char *path, const char *expected);

void enter_scratch_folder(void);
void leave_scratch_folder(void);

#define SHELL_SUITE(name) \
    TestSuite(name, .init = enter_scratch_folder, .fini = leave_scratch_folder, .timeout = 1200)

/* Expects an exit status, and `text` somewhere in stdout or stderr. */
void expect_outcome(outcome seen, int status, const char *text);

/* Expects success and exactly this on stdout. */
void expect_output(outcome seen, const char *text);

#endif
