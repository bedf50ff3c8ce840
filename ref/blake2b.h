/* Unkeyed, personalised BLAKE2b (RFC 7693). */
#ifndef CLASSAY_BLAKE2B_H
#define CLASSAY_BLAKE2B_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t chain[8];
    uint64_t length; /* bytes absorbed, the buffered ones included */
    uint8_t block[128];
    size_t buffered;
} classay_blake2b;

void classay_blake2b_start(classay_blake2b *hash, size_t digest_size, const uint8_t personal[16]);
void classay_blake2b_absorb(classay_blake2b *hash, const uint8_t *bytes, size_t size);

/* The digest is the first `digest_size` bytes of the output. */
void classay_blake2b_finish(classay_blake2b *hash, uint8_t output[64]);

#endif
