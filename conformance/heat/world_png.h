#ifndef CLASSAY_WORLD_PNG_H
#define CLASSAY_WORLD_PNG_H

#include <classay/ref/heat.h>

/* The bitmap's colours, with row 0 at the top. */
classay_status write_world_png(FILE *file, const classay_world *world, classay_error *error);

#endif
