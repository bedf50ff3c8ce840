#ifndef CLASSAY_STEP_COMMAND_H
#define CLASSAY_STEP_COMMAND_H

#include <glib.h>

#include <stdbool.h>

/* A program's shell command with the arguments of the coursework's step_world, for g_free. */
static inline char *step_world_line(const char *program, float dt, guint32 steps, bool binary)
{
    return g_strdup_printf("%s %.9g %u %d", program, (double)dt, steps, binary);
}

#endif
