#ifndef CLASSAY_TEST_MUTATE_H
#define CLASSAY_TEST_MUTATE_H

#include "random.h"

#include <glib.h>

/* Makes one change. Most are to whole words and lines, which leaves the syntax standing. */
void mutate(GString *bytes, random_source *source);

#endif
