#ifndef CLASSAY_LARGE_ARRAY_H
#define CLASSAY_LARGE_ARRAY_H

#include <glib.h>

#include <stdint.h>
#include <sys/mman.h>

/* For g_free, or NULL. Huge pages save most of the time that would go in page faults. */
static inline void *try_large_array(size_t count, size_t element_size)
{
    enum { HUGE_PAGE = 2 << 20 };
    char *array = g_try_malloc_n(MAX(count, 1), element_size);
    const size_t lead = -(uintptr_t)array % HUGE_PAGE;
    if (array && count * element_size >= lead + HUGE_PAGE)
        madvise(array + lead, count * element_size - lead, MADV_HUGEPAGE);
    return array;
}

#endif
