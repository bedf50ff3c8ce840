#include "algorithm.h"
#include "parsers.h"
#include "text.h"

static void check_vector(const equihash_vector *vector, const equihash_vectors *vectors,
                         GString *meaning)
{
    const classay_equihash_params *params = &vector->puzzle.params;
    g_autofree char *id =
        g_strdup_printf("equihash/%u,%u/vector=%s", params->n, params->k, vector->name);
    trial plan;
    g_assert_cmpint(trial_plan(&plan, id, vectors, NULL), ==, CLASSAY_OK);
    g_assert_true(plan.recipe.vector == vector);
    g_string_append(meaning, id);
    hex_append(meaning, vector->puzzle.input, vector->puzzle.input_size);

    const size_t length = classay_equihash_index_count(params);
    g_assert_cmpuint(vector->indices->len % length, ==, 0);
    for (size_t i = 0; i < vector->indices->len && vector->lists != NOT_SOLUTIONS; i += length) {
        const uint32_t *indices = &g_array_index(vector->indices, uint32_t, i);
        uint8_t encoded[CLASSAY_EQUIHASH_MAX_ENCODED_SIZE];
        uint32_t again[CLASSAY_EQUIHASH_MAX_INDICES];
        classay_equihash_encode(params, indices, encoded);
        classay_equihash_decode(params, encoded, again);
        g_assert_true(memcmp(again, indices, length * sizeof *again) == 0);
        hex_append(meaning, encoded, classay_equihash_encoded_size(params));
    }
}

classay_status fuzz_vectors(const char *path, const GString *bytes, GString *meaning,
                            classay_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    equihash_vectors *vectors = built_in_vectors();
    const classay_status status = equihash_vectors_add(vectors, folder, error);
    for (size_t i = vectors->built_in; i < vectors->all->len; i++) {
        const equihash_vector *vector = vectors->all->pdata[i];
        if (status == CLASSAY_OK)
            check_vector(vector, vectors, meaning);
        g_hash_table_remove(vectors->by_name, vector->name);
    }
    g_ptr_array_set_size(vectors->all, (gint)vectors->built_in);
    g_ptr_array_set_size(vectors->passed_over, 0);
    return status;
}
