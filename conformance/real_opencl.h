/* For a preloaded module that stands in front of OpenCL's own functions. */
#ifndef CLASSAY_REAL_OPENCL_H
#define CLASSAY_REAL_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <dlfcn.h>

/* The loader is opened by name, because RTLD_NEXT misses one that a Python module brought in. */
#define REAL(function) (__extension__(__typeof__(&function)) dlsym(loader(), #function))

static inline void *loader(void)
{
    static void *_Atomic library;
    if (!library)
        library = dlopen("libOpenCL.so.1", RTLD_LAZY);
    return library;
}

#endif
