#include "catalogue.h"

#include "algorithm.h"

const char *const level_names[] = {"quick", "full", "large", NULL};

typedef struct {
    GPtrArray *ids;
    GHashTable *seen;
} id_list;

static id_list new_list(void)
{
    return (id_list){g_ptr_array_new_with_free_func(g_free),
                     g_hash_table_new(g_str_hash, g_str_equal)};
}

static GPtrArray *finish_list(id_list *list)
{
    g_hash_table_unref(list->seen);
    return list->ids;
}

static void add_id(id_list *list, const char *id)
{
    if (g_hash_table_contains(list->seen, id))
        return;
    char *copy = g_strdup(id);
    g_ptr_array_add(list->ids, copy);
    g_hash_table_add(list->seen, copy);
}

static void expand(id_list *list, const char *pattern, bool with_variants)
{
    const char *open = strchr(pattern, '{');
    if (!open) {
        g_autofree char *id =
            g_strndup(pattern, strlen(pattern) - (g_str_has_suffix(pattern, "@") ? 1 : 0));
        if (with_variants || !*case_variant(id))
            add_id(list, id);
        return;
    }
    const char *close = strchr(open, '}');
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, "|}") + 1) {
        g_autofree char *chosen = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                                  (int)strcspn(choice, "|}"), choice, close + 1);
        expand(list, chosen, with_variants);
    }
}

static void add_listed(id_list *list, const char *text, case_level level, bool with_variants)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    const char *variants = NULL; /* NULL in a section above the level */
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        if (*g_strstrip(*line) == '[') {
            variants = NULL;
            for (size_t i = 0; i <= level; i++)
                if (g_str_has_prefix(*line + 1, level_names[i]))
                    variants = g_strchug(strchr(*line, ']') + 1);
        } else if (**line && variants) {
            g_autofree char *pattern = g_strconcat(*line, "@", variants, NULL);
            expand(list, pattern, with_variants);
        }
    }
}

static GPtrArray *list_all(const selection *wanted, case_level level)
{
    id_list list = new_list();
    if (wanted->list) {
        add_listed(&list, wanted->list, level, wanted->with_variants);
        return finish_list(&list);
    }
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        add_listed(&list, algorithms[i]->cases, level, wanted->with_variants);
    for (size_t i = wanted->vectors->built_in; i < wanted->vectors->all->len; i++) {
        const equihash_vector *vector = wanted->vectors->all->pdata[i];
        g_autofree char *id = g_strdup_printf("equihash/%u,%u/vector=%s", vector->puzzle.params.n,
                                              vector->puzzle.params.k, vector->name);
        add_id(&list, id);
    }
    return finish_list(&list);
}

GPtrArray *catalogue_expand(const char *pattern)
{
    id_list list = new_list();
    expand(&list, pattern, true);
    return finish_list(&list);
}

bool catalogue_has_match(const GPtrArray *ids, const char *glob)
{
    for (size_t i = 0; i < ids->len; i++)
        if (g_pattern_match_simple(glob, ids->pdata[i]))
            return true;
    return false;
}

static classay_status add_glob(id_list *chosen, const GPtrArray *all, const selection *wanted,
                               const char *glob, classay_error *error)
{
    if (!strpbrk(glob, "*?")) {
        classay_error reason;
        if (trial_plan(&(trial){0}, glob, wanted->vectors, &reason) != CLASSAY_OK)
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s: %s", glob, reason.message);
        add_id(chosen, glob);
        return CLASSAY_OK;
    }
    for (size_t i = 0; i < all->len; i++)
        if (g_pattern_match_simple(glob, all->pdata[i]))
            add_id(chosen, all->pdata[i]);
    if (catalogue_has_match(all, glob))
        return CLASSAY_OK;
    for (case_level level = wanted->level + 1; level <= LARGE; level++) {
        g_autoptr(GPtrArray) more = list_all(wanted, level);
        if (catalogue_has_match(more, glob))
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                                "'%s' matches cases only from --level %s", glob,
                                level_names[level]);
    }
    return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "no case matches '%s'; --list shows them all",
                        glob);
}

static int compare_variants(const void *a, const void *b)
{
    return strcmp(case_variant(*(char *const *)a), case_variant(*(char *const *)b));
}

classay_status catalogue_select(const selection *wanted, GPtrArray **ids, classay_error *error)
{
    g_autoptr(GPtrArray) all = list_all(wanted, wanted->level);
    if (!wanted->list)
        g_ptr_array_sort(all, compare_variants); /* each variant takes a worker of its own */
    id_list list = new_list();
    classay_status status = CLASSAY_OK;
    const char *const everything[] = {"*", NULL};
    for (const char *const *glob = wanted->globs ? wanted->globs : everything;
         *glob && status == CLASSAY_OK; glob++)
        status = add_glob(&list, all, wanted, *glob, error);

    g_autoptr(GPtrArray) chosen = finish_list(&list);
    *ids = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < chosen->len; i++) {
        const char *id = chosen->pdata[i];
        const bool takes_variant = wanted->variant && !strchr(id, '@');

        g_ptr_array_add(*ids, g_strconcat(id, takes_variant ? "@" : NULL, wanted->variant, NULL));
    }
    return status;
}

void catalogue_keep_shard(GPtrArray *ids, unsigned shard, unsigned shards)
{
    for (guint i = ids->len; i-- > 0;)
        if (i % shards != shard - 1)
            g_ptr_array_remove_index(ids, i);
}
