#include "tuning.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { CPU_LADDER_GROUP = 256 };

typedef enum { ANY_NUMBER, POWER_OF_TWO, GROUP_SIZE, HEAT_FORM } setting_kind;

typedef struct {
    const char *name;
    size_t offset;
    setting_kind kind;
    unsigned least, most, gpu_default, cpu_default;
} setting;

#define FIELD(name) offsetof(classay_tuning, name)

static const setting settings[] = {
    {"optimise", FIELD(optimise), ANY_NUMBER, 0, 1, 1, 1},
    {"fast-paths", FIELD(fast_paths), ANY_NUMBER, 0, 1, 1, 1},
    {"dot.group", FIELD(groups.dot), GROUP_SIZE, 1, 1024, 256, 1},
    {"dot.spans", FIELD(dot_spans), ANY_NUMBER, 1, 1024, 32, 16},
    {"reduce.group", FIELD(groups.reduce), GROUP_SIZE, 1, 1024, 256, 1},
    {"reduce.items", FIELD(reduce_items), ANY_NUMBER, 1, 1 << 16, 13, 1 << 16},
    {"reduce.spans", FIELD(reduce_spans), ANY_NUMBER, 1, 1024, 6, 1},
    {"reduce.patience", FIELD(reduce_patience), ANY_NUMBER, 0, 1 << 20, 1 << 14, 4096},
    {"heat.form", FIELD(heat_form), HEAT_FORM, 0, 0, HEAT_BEST, HEAT_BEST},
    {"heat.group", FIELD(groups.heat), GROUP_SIZE, 1, 1024, 256, 1},
    {"heat.width", FIELD(heat_width), POWER_OF_TWO, 32, 1024, CHOSEN_BY_SIZE, 256},
    {"heat.rows", FIELD(heat_rows), ANY_NUMBER, 4, 256, CHOSEN_BY_SIZE, 144},
    {"heat.strip-rows", FIELD(heat_strip_rows), ANY_NUMBER, 1, 4096, CHOSEN_BY_SIZE,
     CHOSEN_BY_SIZE},
    {"heat.depth", FIELD(heat_depth), ANY_NUMBER, 1, 32, CHOSEN_BY_SIZE, 12},
    {"heat.avoid-subnormals", FIELD(heat_avoids_subnormals), ANY_NUMBER, 0, 1, 0, CHOSEN_BY_VENDOR},
    {"heat.burst", FIELD(heat_burst), ANY_NUMBER, 1, 1 << 20, 1 << 16, 1 << 16},
    {"equihash.group", FIELD(groups.equihash), GROUP_SIZE, 1, 1024, 512, 1},
    {"equihash.local-atomics", FIELD(equihash_local_atomics), ANY_NUMBER, 0, 1, CHOSEN_BY_TIMING,
     1},
    {"equihash.hashers", FIELD(equihash_hashers), ANY_NUMBER, 0, 16, 1, 0},
    {"equihash.pieces", FIELD(equihash_pieces), POWER_OF_TWO, 1, 4, 1, 1},
    {"equihash.match-bits", FIELD(equihash_match_bits), ANY_NUMBER, 0, 12, 9, 9},
    {"equihash.batch", FIELD(equihash_batch), ANY_NUMBER, 1, 64, 16, 1},
    {"equihash.slots", FIELD(equihash_slots), ANY_NUMBER, 1, 400, 100, 100},
    {"equihash.suspects", FIELD(equihash_suspects), ANY_NUMBER, 1, 1 << 20, 16384, 16384},
    {"equihash.solutions", FIELD(equihash_solutions), ANY_NUMBER, 1, 1024, 16, 16},
};
enum { SETTING_COUNT = sizeof settings / sizeof *settings };

static unsigned *field(classay_tuning *tuning, const setting *which)
{
    return (unsigned *)(void *)((char *)tuning + which->offset);
}

static bool equals(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static classay_status read_heat_form(const char *name, size_t length, unsigned *form,
                                     classay_error *error)
{
    static const char *const names[] = {"best",    "tiles",           "strips",
                                        "copying", "double-buffered", "packed"};
    for (*form = 0; *form < sizeof names / sizeof *names; ++*form)
        if (equals(name, length, names[*form]))
            return CLASSAY_OK;
    return CLASSAY_FAIL(
        error, CLASSAY_BAD_ARGUMENT,
        "heat.form must be best, tiles, strips, copying, double-buffered or packed");
}

/* Reads one "name=value" of the given length. */
static classay_status read_setting(const char *item, size_t length, classay_tuning *tuning,
                                   bool given[SETTING_COUNT], classay_error *error)
{
    const size_t name_length = strcspn(item, "=,");
    const setting *which = settings;
    while (which < settings + SETTING_COUNT && !equals(item, name_length, which->name))
        which++;
    if (which == settings + SETTING_COUNT || name_length == length)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "\"%.*s\" is not a setting such as shape=gpu, shape=cpu or "
                            "dot.group=64",
                            (int)length, item);

    const char *digits = item + name_length + 1;
    given[which - settings] = true;
    if (which->kind == HEAT_FORM)
        return read_heat_form(digits, length - name_length - 1, field(tuning, which), error);
    char *end;
    const unsigned long value = strtoul(digits, &end, 10);
    const bool has_form = which->kind == ANY_NUMBER || (value & (value - 1)) == 0;
    if (end == digits || end != item + length || value < which->least || value > which->most ||
        !has_form)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s must be %s from %u to %u", which->name,
                            which->kind == ANY_NUMBER ? "a number" : "a power of two", which->least,
                            which->most);
    *field(tuning, which) = (unsigned)value;
    return CLASSAY_OK;
}

void classay_fit_groups(classay_groups *groups, size_t most)
{
    unsigned *const sizes[] = {&groups->dot, &groups->reduce, &groups->heat, &groups->ladder,
                               &groups->equihash};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        while (*sizes[i] > 1 && *sizes[i] > most)
            *sizes[i] /= 2;
}

classay_status classay_tune(const classay_device *device, const char *variant,
                            classay_tuning *tuning, classay_error *error)
{
    /* llvmpipe is a CPU, but like a GPU it spends its vector lanes on neighbouring work-items. */
    *tuning = (classay_tuning){.cpu_shape = !(device->type & CL_DEVICE_TYPE_GPU) &&
                                            device->vector_lanes > 1};
    bool given[SETTING_COUNT] = {false};
    for (const char *item = variant; item && *item;) {
        const size_t length = strcspn(item, ",");
        if (equals(item, length, "shape=gpu"))
            tuning->cpu_shape = false;
        else if (equals(item, length, "shape=cpu"))
            tuning->cpu_shape = true;
        else if (read_setting(item, length, tuning, given, error) != CLASSAY_OK)
            return CLASSAY_BAD_ARGUMENT;
        item += length + (item[length] == ',');
    }

    for (size_t i = 0; i < SETTING_COUNT; i++) {
        unsigned *value = field(tuning, &settings[i]);
        if (!given[i])
            *value = tuning->cpu_shape ? settings[i].cpu_default : settings[i].gpu_default;
        if (settings[i].kind == GROUP_SIZE && tuning->cpu_shape && *value > 1)
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s needs shape=gpu",
                                settings[i].name);
    }
    tuning->groups.ladder = tuning->cpu_shape ? CPU_LADDER_GROUP : tuning->groups.heat;
    classay_fit_groups(&tuning->groups, device->max_group_size);
    const bool is_pocl_on_cpu = strcmp(device->platform_name, "Portable Computing Language") == 0 &&
                                device->type & CL_DEVICE_TYPE_CPU;
    tuning->has_ptx = tuning->fast_paths && strcmp(device->platform_name, "NVIDIA CUDA") == 0;
    /* In the GPU shape, finishing in the last group takes barriers that PoCL miscompiles. */
    tuning->has_clang_builtins = tuning->fast_paths && is_pocl_on_cpu && tuning->cpu_shape;
    tuning->has_device_fence = tuning->has_ptx || tuning->has_clang_builtins;
    /* Other drivers may copy all of an array, of which a call writes only the start. */
    tuning->writes_host_arrays = tuning->fast_paths && is_pocl_on_cpu;
    if (tuning->heat_avoids_subnormals == CHOSEN_BY_VENDOR)
        tuning->heat_avoids_subnormals = strstr(device->name, "Intel") != NULL;
    if (tuning->cpu_shape && tuning->heat_form == HEAT_STRIPS)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "heat.form=strips needs shape=gpu");
    return CLASSAY_OK;
}
