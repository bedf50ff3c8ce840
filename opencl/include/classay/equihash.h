#ifndef CLASSAY_EQUIHASH_H
#define CLASSAY_EQUIHASH_H

#include <classay/handle.h>
#include <classay/ref/equihash.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Finds every solution of `nonce_count` consecutive nonces, and returns when it has. */
classay_status classay_equihash_solve(classay_handle *handle, const classay_equihash_puzzle *puzzle,
                                      uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                      classay_error *error);

#ifdef __cplusplus
}
#endif

#endif
