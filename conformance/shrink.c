#include "shrink.h"

#include "algorithm.h"
#include "clock.h"
#include "results.h"

#include <inttypes.h>

typedef struct {
    runner *cases;
    const verdict *original;
    double deadline;
    char *prefix;        /* up to the settings */
    const char *variant; /* with its "@" */
    char **settings;     /* those dropped are empty */
} search;

static char *current_id(const search *state)
{
    GString *id = g_string_new(state->prefix);
    for (char **setting = state->settings; *setting; setting++)
        if (**setting)
            g_string_append_printf(id, "%s%s", id->len > strlen(state->prefix) ? "," : "",
                                   *setting);
    return g_string_free(g_string_append(id, state->variant), FALSE);
}

/* Takes the replacement, and keeps it if the case then still fails. */
static bool try_setting(search *state, char **setting, char *replacement)
{
    char *old = *setting;
    *setting = replacement;
    g_autofree char *id = current_id(state);
    const bool fails = seconds_now() < state->deadline &&
                       fails_alike(runner_attempt(state->cases, id, NULL), state->original);
    g_free(fails ? old : replacement);
    *setting = fails ? replacement : old;
    return fails;
}

static bool try_size(search *state, char **setting, const char *key, int64_t size)
{
    return try_setting(state, setting, g_strdup_printf("%s=%" PRId64, key, size));
}

/* Faults start at the edges of powers of two, so those are tried upwards. Halving the last gap then
 * finds where the failure begins. */
static void shrink_size(search *state, char **setting, const char *key)
{
    int64_t failing;
    if (!case_read_integer(*setting + strlen(key) + 1, &failing))
        return;
    int64_t passing = -1;
    for (int64_t size = 0; size < failing;
         size = size < 4 || size % 2 == 0 ? size + 1 : 2 * (size - 1)) {
        if (try_size(state, setting, key, size))
            failing = size;
        else
            passing = size;
    }
    while (failing - passing > 1) {
        const int64_t middle = passing + (failing - passing) / 2;
        *(try_size(state, setting, key, middle) ? &failing : &passing) = middle;
    }
}

static bool has_key(const char *setting, const char *key)
{
    return g_str_has_prefix(setting, key) && setting[strlen(key)] == '=';
}

void shrink_failure(runner *cases, const verdict *original, double seconds, json_t *record)
{
    const char *id = text_field(record, "id");
    const char *settings = strchr(strchr(id, '/') + 1, '/') + 1;
    g_autofree char *prefix = g_strndup(id, (size_t)(settings - id));
    g_autofree char *joined = g_strndup(settings, strcspn(settings, "@"));
    g_auto(GStrv) split = g_strsplit(joined, ",", 0);
    search state = {cases, original, seconds_now() + seconds, prefix, settings + strlen(joined),
                    split};

    trial plan;
    trial_plan(&plan, id, runner_setup(cases)->vectors, NULL);
    const char *const *size_keys = algorithms[plan.work.algorithm]->size_keys;
    for (const char *const *key = size_keys; *key; key++)
        for (char **setting = split; *setting; setting++)
            if (has_key(*setting, *key))
                shrink_size(&state, setting, *key);
    for (char **setting = split; *setting; setting++) {
        g_autofree char *key = g_strndup(*setting, strcspn(*setting, "="));
        if (!g_strv_contains(size_keys, key) && strcmp(key, "vector") != 0)
            try_setting(&state, setting, g_strdup(""));
    }

    /* The search reuses workers, so what it found must fail in a fresh one too. */
    g_autofree char *found = current_id(&state);
    if (strcmp(found, id) == 0)
        return;
    json_auto_t *details = json_object();
    const verdict smallest = runner_judge(cases, found, details);
    if (!fails_alike(smallest, original))
        return;
    set_text_field(record, "smallest", found);
    set_text_field(record, "smallest_message", smallest.message);
    json_object_set(record, "smallest_values", json_object_get(details, "values"));
}
