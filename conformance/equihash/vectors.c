#include "vectors.h"

#include "equihash.json.h"
#include "files.h"
#include "text.h"

#define REFUSE(...) CLASSAY_FAIL(error, CLASSAY_BAD_FILE, __VA_ARGS__)

classay_status equihash_parse_params(const char *numbers, const char *personal,
                                     classay_equihash_params *params, classay_error *error)
{
    if (!personal)
        personal = "ZcashPoW";
    g_auto(GStrv) parts = g_strsplit(numbers, ",", 0);
    guint64 n;
    guint64 k;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 0, UINT32_MAX, &n, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 0, UINT32_MAX, &k, NULL))
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "the parameters \"%s\" are not two numbers such as 200,9", numbers);
    if (strlen(personal) != sizeof params->personal)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "the personalisation \"%s\" is not 8 bytes, as ZcashPoW is", personal);
    *params = (classay_equihash_params){.n = (uint32_t)n, .k = (uint32_t)k};
    memcpy(params->personal, personal, sizeof params->personal);
    return classay_equihash_check_params(params, error);
}

static void free_vector(void *pointer)
{
    equihash_vector *vector = pointer;
    g_free(vector->name);
    g_clear_pointer(&vector->input, g_byte_array_unref);
    g_array_unref(vector->indices);
    g_free(vector);
}

/* A solution is a list of indices, or their minimal encoding in hexadecimal. */
static classay_status add_solution(equihash_vector *vector, const json_t *solution,
                                   classay_error *error)
{
    const classay_equihash_params *params = &vector->puzzle.params;
    const size_t length = classay_equihash_index_count(params);
    uint32_t indices[CLASSAY_EQUIHASH_MAX_INDICES];
    g_autoptr(GByteArray) encoded =
        json_is_string(solution) ? hex_decode(json_string_value(solution)) : NULL;
    if (encoded && encoded->len == classay_equihash_encoded_size(params))
        classay_equihash_decode(params, encoded->data, indices);
    else if (json_array_size(solution) != length)
        return REFUSE("a solution is neither %zu indices nor %zu bytes in hexadecimal", length,
                      classay_equihash_encoded_size(params));
    for (size_t i = 0; i < json_array_size(solution); i++) {
        const json_t *index = json_array_get(solution, i);
        indices[i] = (uint32_t)json_integer_value(index);
        if (!json_is_integer(index) || indices[i] != json_integer_value(index))
            return REFUSE("an index is not a 32-bit unsigned integer");
    }

    const classay_equihash_verdict found = classay_ref_equihash_verify(&vector->puzzle, indices);
    if (found.broken_rule != CLASSAY_EQUIHASH_VALID && vector->lists != NOT_SOLUTIONS)
        return REFUSE("it is marked valid, but breaks the rule %s", found.reason);
    if (found.broken_rule == CLASSAY_EQUIHASH_VALID && vector->lists == NOT_SOLUTIONS)
        return REFUSE("it is marked invalid, but breaks no rule");
    g_array_append_vals(vector->indices, indices, (guint)length);
    return CLASSAY_OK;
}

static classay_status read_vector(equihash_vector *vector, json_t *object, classay_error *error)
{
    json_int_t n;
    json_int_t k;
    const char *personal = NULL;
    const char *input_hex;
    const char *nonce_hex;
    int is_valid = true;
    json_t *all = NULL;
    json_t *one = NULL;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{sI sI s?s ss ss s?b s?o s?o}", "n", &n, "k", &k,
                       "personal", &personal, "input_hex", &input_hex, "nonce_hex", &nonce_hex,
                       "valid", &is_valid, "solutions", &all, "solution_hex", &one) != 0)
        return REFUSE("%s (n and k are integers, valid is true or false, and personal, input_hex "
                      "and nonce_hex are strings)",
                      fault.text);
    g_autofree char *numbers = g_strdup_printf("%lld,%lld", n, k);
    if (equihash_parse_params(numbers, personal, &vector->puzzle.params, error) != CLASSAY_OK)
        return CLASSAY_BAD_FILE;

    vector->input = hex_decode(input_hex);
    g_autoptr(GByteArray) nonce = hex_decode(nonce_hex);
    if (!vector->input)
        return REFUSE("input_hex is not pairs of hexadecimal digits");
    if (!nonce || nonce->len != CLASSAY_EQUIHASH_NONCE_SIZE)
        return REFUSE("nonce_hex is not 64 hexadecimal digits");
    vector->puzzle.input = vector->input->data;
    vector->puzzle.input_size = vector->input->len;
    memcpy(vector->puzzle.nonce, nonce->data, nonce->len);

    if (all && one)
        return REFUSE("it has both solutions and a solution_hex");
    if (all ? !json_is_array(all) : !one)
        return REFUSE("it has neither a list of solutions nor a solution_hex");
    vector->lists = !is_valid ? NOT_SOLUTIONS : all ? ALL_SOLUTIONS : SOME_SOLUTIONS;
    classay_status status = all ? CLASSAY_OK : add_solution(vector, one, error);
    for (size_t i = 0; i < json_array_size(all) && status == CLASSAY_OK; i++)
        status = add_solution(vector, json_array_get(all, i), error);
    return status;
}

static classay_status add_vectors(equihash_vectors *vectors, const json_t *document,
                                  const char *stem, const char *path, classay_error *error)
{
    const json_t *list = json_object_get(document, "vectors");
    if (!list)
        g_ptr_array_add(vectors->passed_over, g_strdup(path));
    else if (vectors->built_in > 0)
        g_ptr_array_add(vectors->sources, g_strdup(path));
    if (list && !json_is_array(list))
        return REFUSE("%s: \"vectors\" is not a list", path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        equihash_vector *vector = g_new0(equihash_vector, 1);
        vector->name = g_strdup_printf("%s:%zu", stem, i);
        vector->indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_ptr_array_add(vectors->all, vector);
        g_hash_table_replace(vectors->by_name, vector->name, vector);
        classay_error reason;
        if (read_vector(vector, json_array_get(list, i), &reason) != CLASSAY_OK)
            return REFUSE("%s: vector %zu: %s", path, i, reason.message);
    }
    return CLASSAY_OK;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

classay_status equihash_vectors_add(equihash_vectors *vectors, const char *directory,
                                    classay_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(directory, 0, &failure);
    if (!listing)
        return REFUSE("--vectors takes a folder of .json files. %s", failure->message);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (*name != '.' &&
            g_regex_match_simple("\\.json$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);

    classay_status status = CLASSAY_OK;
    for (size_t i = 0; i < names->len && status == CLASSAY_OK; i++) {
        /* Escaping keeps the punctuation of case ids out of the name. */
        g_autofree char *name = g_uri_escape_string(names->pdata[i], NULL, FALSE);
        g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
        json_auto_t *document = NULL;
        status = read_json_file(path, &document, error);
        if (status == CLASSAY_OK)
            status = add_vectors(vectors, document, name, path, error);
    }
    if (status == CLASSAY_OK && vectors->all->len == vectors->built_in)
        return REFUSE("%s has no .json file with a list of \"vectors\"", directory);
    return status;
}

classay_status equihash_vectors_load(equihash_vectors *vectors, const char *directory,
                                     classay_error *error)
{
    vectors->all = g_ptr_array_new_with_free_func(free_vector);
    vectors->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    vectors->passed_over = g_ptr_array_new_with_free_func(g_free);
    vectors->sources = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *known = json_loads(equihash_json, 0, NULL);
    const classay_status status = add_vectors(vectors, known, "known", "data/equihash.json", error);
    vectors->built_in = vectors->all->len;
    return status == CLASSAY_OK && directory ? equihash_vectors_add(vectors, directory, error)
                                             : status;
}

void equihash_vectors_clear(equihash_vectors *vectors)
{
    g_clear_pointer(&vectors->by_name, g_hash_table_unref);
    g_clear_pointer(&vectors->all, g_ptr_array_unref);
    g_clear_pointer(&vectors->passed_over, g_ptr_array_unref);
    g_clear_pointer(&vectors->sources, g_ptr_array_unref);
}
