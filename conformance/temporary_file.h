#ifndef CLASSAY_TEMPORARY_FILE_H
#define CLASSAY_TEMPORARY_FILE_H

#include <classay/status.h>

#include <glib.h>

#include <stdio.h>

typedef FILE temporary_file; /* gone once it is closed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(temporary_file, fclose)

/* Unlike tmpfile(), this heeds TMPDIR. */
classay_status temporary_file_open(temporary_file **file, classay_error *error);

/* One that lies in memory, as a descriptor. */
classay_status memory_file_open(const char *name, int *descriptor, classay_error *error);

#endif
