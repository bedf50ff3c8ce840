/* A failure as a folder that a vendor can build with only a compiler and -lOpenCL. */
#ifndef CLASSAY_EXPORT_H
#define CLASSAY_EXPORT_H

#include "runner.h"

/* Runs the case once more, recording its OpenCL calls. If it fails as the original did, a new
 * folder appears inside `parent`. `folder` is for g_free. */
classay_status export_failure(runner *cases, const char *id, const verdict *original,
                              const char *parent, char **folder, classay_error *error);

#endif
