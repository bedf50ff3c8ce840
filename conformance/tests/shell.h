/* Runs the built `classay` as a user would: from a shell, in an empty folder. */
#ifndef CLASSAY_TEST_SHELL_H
#define CLASSAY_TEST_SHELL_H

#include <criterion/criterion.h>
#include <glib.h>

typedef struct {
    int status;
    const char *command, *out, *err; /* valid until the next command */
} outcome;

/* $FIXTURES is the folder of input files, $BUILT that of the test subjects, and $STUDENTS that of
 * the makings of submissions. */
G_GNUC_PRINTF(1, 2) outcome shell(const char *format, ...);

#define WITHOUT_OPENCL "export OCL_ICD_VENDORS=$PWD OCL_ICD_FILENAMES=; "
#define PLANTED "--device ref --plugin $BUILT/planted-host.so --variant "

void write_file(const char *path, const char *text);

/* A submission for GRADE_PROGRAMS: a folder with a script, in which HONESTLY steps the world. */
void write_program(const char *name, const char *script);
#define HONESTLY "exec ./solver heat step --device ref \"$@\""
#define GRADE_PROGRAMS "classay grade --task heat --device ref --program 'bash step' "
#define MARKS(out) " >log && tail -n +2 " out "/grades.csv | cut -d, -f1,2"

/* Expects the statuses in a results file, with a space after each. */
void expect_statuses(const char *path, const char *expected);

void enter_scratch_folder(void);
void leave_scratch_folder(void);

#define SHELL_SUITE(name) \
    TestSuite(name, .init = enter_scratch_folder, .fini = leave_scratch_folder, .timeout = 1200)

/* A default container cannot make a sandbox. .ci/class fails there, so CI cannot pass on skips. */
void enter_scratch_folder_for_grading(void);

/* For such a suite: runs a script, given as one word, while $PWD/small is a disk of this size. */
#define WITH_SMALL_DISK(bytes) \
    "mkdir -p small && bwrap --dev-bind / / --size " #bytes " --tmpfs $PWD/small bash -c "

#define GRADING_SUITE(name)                                                                 \
    TestSuite(name, .init = enter_scratch_folder_for_grading, .fini = leave_scratch_folder, \
              .timeout = 1200)

/* Expects an exit status, and `text` somewhere in stdout or stderr. */
void expect_outcome(outcome seen, int status, const char *text);

/* Expects success and exactly this on stdout. */
void expect_output(outcome seen, const char *text);

#endif
