/* The settings that shape the kernels. None of them may change a verdict. */
#ifndef CLASSAY_TUNING_H
#define CLASSAY_TUNING_H

#include <classay/device.h>

enum { CHOSEN_BY_SIZE = 0, CHOSEN_BY_TIMING = 2, CHOSEN_BY_VENDOR = 2 };

/* The last three are the coursework's ladder. */
enum { HEAT_BEST, HEAT_TILES, HEAT_STRIPS, HEAT_COPYING, HEAT_DOUBLE_BUFFERED, HEAT_PACKED };

/* Work-items in a group. */
typedef struct {
    unsigned dot, reduce, heat, ladder, equihash;
} classay_groups;

typedef struct {
    /* The GPU shape has many work-items on interleaved elements. The CPU shape has groups of one
     * work-item, each on a contiguous range with explicit vectors and no barrier. */
    bool cpu_shape;
    unsigned optimise, fast_paths;
    /* The fast paths that this driver has. */
    bool has_ptx, has_clang_builtins, has_device_fence, writes_host_arrays;
    classay_groups groups;
    unsigned dot_spans;
    unsigned reduce_items, reduce_spans, reduce_patience;
    unsigned heat_form, heat_width, heat_rows, heat_strip_rows, heat_depth, heat_burst,
        heat_avoids_subnormals;
    unsigned equihash_match_bits, equihash_batch, equihash_hashers, equihash_pieces,
        equihash_local_atomics;
    unsigned equihash_slots, equihash_suspects, equihash_solutions;
} classay_tuning;

classay_status classay_tune(const classay_device *device, const char *variant,
                            classay_tuning *tuning, classay_error *error);

/* Halves each size until it is within `most`. */
void classay_fit_groups(classay_groups *groups, size_t most);

#endif
