#ifndef CLASSAY_DRIVER_CACHE_H
#define CLASSAY_DRIVER_CACHE_H

/* PoCL offers no device unless it can write to the user's cache folder. If that cannot be done,
 * this points XDG_CACHE_HOME at a private one among the temporary files. Call it before OpenCL. */
void provide_driver_cache(void);

#endif
