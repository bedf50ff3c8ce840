/* A hidden folder that is filled and then renamed, so that it appears whole or not at all. */
#ifndef CLASSAY_DRAFT_FOLDER_H
#define CLASSAY_DRAFT_FOLDER_H

#include <classay/status.h>

#include <glib.h>

typedef char draft_folder; /* its path */

/* Makes the parent too. */
classay_status draft_folder_make(const char *parent, int mode, draft_folder **draft,
                                 classay_error *error);

/* Removes whatever still lies at the path. */
void draft_folder_free(draft_folder *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(draft_folder, draft_folder_free)

#endif
