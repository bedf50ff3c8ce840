/* A student's folder or zip. Its files are opened only inside a sandbox. */
#ifndef CLASSAY_SUBMISSION_H
#define CLASSAY_SUBMISSION_H

#include <classay/status.h>

#include <glib.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *path; /* with no links in it */
    char *name; /* printable, on one line */
    char *stem; /* of the files about it, and safe in a link */
    bool is_folder;
} submission;

/* Lists the paths by name, but for `out`. A missing path or a name used twice is refused. */
classay_status submissions_list(const char *const *paths, const char *out, GPtrArray **list,
                                classay_error *error);

/* Copies it to the file `archive`, leaving out the folder `out`. The fingerprint, for g_free,
 * depends on names and contents alone. One that is too large gives CLASSAY_BAD_FILE, and one with a
 * file that may not be read CLASSAY_IO_ERROR. A fault of this machine's gives CLASSAY_NO_DEVICE. */
classay_status submission_pack(const submission *self, const char *out, uint64_t most_mib,
                               int archive, char **fingerprint, classay_error *error);

#endif
