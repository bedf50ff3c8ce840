#include "draft_folder.h"

#include "tool.h"

#include <errno.h>

classay_status draft_folder_make(const char *parent, int mode, draft_folder **draft,
                                 classay_error *error)
{
    g_autofree char *path = g_build_filename(parent, ".classay-XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(path, mode))
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot make a folder in %s: %s", parent,
                            g_strerror(errno));
    *draft = g_steal_pointer(&path);
    return CLASSAY_OK;
}

void draft_folder_free(draft_folder *draft)
{
    RUN_TOOL(NULL, "rm", "-rf", "--", draft);
    g_free(draft);
}
