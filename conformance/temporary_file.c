#include "temporary_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

classay_status temporary_file_open(temporary_file **file, classay_error *error)
{
    g_autofree char *path = NULL;
    g_autoptr(GError) failure = NULL;
    const int descriptor = g_file_open_tmp("classay-XXXXXX", &path, &failure);
    if (descriptor < 0)
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "%s", failure->message);
    unlink(path);
    *file = fdopen(descriptor, "w+b");
    return *file ? CLASSAY_OK : CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "%s", g_strerror(errno));
}

classay_status memory_file_open(const char *name, int *descriptor, classay_error *error)
{
    *descriptor = memfd_create(name, MFD_CLOEXEC);
    return *descriptor >= 0
               ? CLASSAY_OK
               : CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot make a file for the %s: %s", name,
                              g_strerror(errno));
}
