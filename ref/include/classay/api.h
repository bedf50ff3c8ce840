/* What lies between these two macros has C linkage and is exported. All else is hidden. */
#ifndef CLASSAY_API_H
#define CLASSAY_API_H

#ifdef __GNUC__
#define CLASSAY_BEGIN_EXPORTS _Pragma("GCC visibility push(default)")
#define CLASSAY_END_EXPORTS _Pragma("GCC visibility pop")
#else
#define CLASSAY_BEGIN_EXPORTS
#define CLASSAY_END_EXPORTS
#endif

/* clang-format off */
#ifdef __cplusplus
#define CLASSAY_BEGIN_API CLASSAY_BEGIN_EXPORTS extern "C" {
#define CLASSAY_END_API } CLASSAY_END_EXPORTS
#else
#define CLASSAY_BEGIN_API CLASSAY_BEGIN_EXPORTS
#define CLASSAY_END_API CLASSAY_END_EXPORTS
#endif
/* clang-format on */

#endif
