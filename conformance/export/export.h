/* A failure as a folder that a vendor can build with only a compiler and -lOpenCL. */
#ifndef CLASSAY_EXPORT_H
#define CLASSAY_EXPORT_H

#include "runner.h"

/* Runs the case once more, recording its OpenCL calls, into a new folder inside `parent`.
 * `folder` is for g_free. */
classay_status export_failure(runner *cases, const run_setup *setup, const char *id,
                              const char *parent, char **folder, classay_error *error);

#endif
