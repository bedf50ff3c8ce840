#include "trial_store.h"

#include <inttypes.h>

static void free_trial(void *stored)
{
    trial_clear(stored);
    g_free(stored);
}

trial_store trial_store_new(const equihash_vectors *vectors, double most_bytes)
{
    return (trial_store){.trials =
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_trial),
                         .vectors = vectors,
                         .spare_bytes = most_bytes};
}

void trial_store_clear(trial_store *self)
{
    g_clear_pointer(&self->trials, g_hash_table_unref);
    trial_clear(&self->latest);
    g_clear_pointer(&self->latest_name, g_free);
}

classay_status trial_store_get(trial_store *self, const char *id, uint64_t seed, unsigned refill,
                               trial **found, classay_error *error)
{
    g_autofree char *input = g_strdup_printf("%.*s#%u", (int)strcspn(id, "@"), id, refill);
    g_autofree char *name = g_strdup_printf("%s %" PRIu64, input, seed);
    *found = g_hash_table_lookup(self->trials, name);
    if (*found)
        return CLASSAY_OK;
    *found = &self->latest;
    if (g_strcmp0(name, self->latest_name) == 0)
        return CLASSAY_OK;

    g_clear_pointer(&self->latest_name, g_free);
    trial_clear(&self->latest);
    random_source source = random_from(seed, input);
    classay_status status = trial_plan(&self->latest, id, self->vectors, error);
    if (status == CLASSAY_OK)
        status = trial_fill(&self->latest, &source, error);
    if (status == CLASSAY_OK)
        self->latest_name = g_steal_pointer(&name);
    return status;
}

void trial_store_prepare(trial_store *self, const char *id, uint64_t seed)
{
    trial plan;
    if (trial_plan(&plan, id, self->vectors, NULL) != CLASSAY_OK)
        return;
    const double bytes = 2 * job_bytes(&plan.work);
    for (unsigned refill = 0; refill < plan.refills && bytes <= self->spare_bytes; refill++) {
        trial *made;
        if (trial_store_get(self, id, seed, refill, &made, NULL) != CLASSAY_OK ||
            made != &self->latest)
            continue;
        g_hash_table_insert(self->trials, g_steal_pointer(&self->latest_name),
                            g_memdup2(made, sizeof *made));
        self->latest = (trial){0};
        self->spare_bytes -= bytes;
    }
}
