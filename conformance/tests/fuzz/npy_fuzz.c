#include "npy.h"
#include "parsers.h"

/* The elements are the end of the file, each part as it stands or all of them reversed. */
static void check_elements(const npy_array *array, size_t size, const GString *bytes)
{
    g_assert_cmpuint(size, <, bytes->len);
    const size_t part = classay_type_size(array->type);
    const char *stored = bytes->str + bytes->len - size;
    const char *read = array->elements;
    const size_t flip = memcmp(read, stored, size) == 0 ? 0 : part - 1;
    for (size_t i = 0; i < size; i++)
        g_assert_cmpint(read[i], ==, stored[i ^ flip]);
}

static void check_comes_back(const npy_array *array, size_t size)
{
    GString written = {0};
    FILE *file = open_memstream(&written.str, &written.len);
    npy_write(file, array);
    fclose(file);
    npy_array again;
    g_assert_cmpint(npy_read(put_other_file(&written), &again, NULL), ==, CLASSAY_OK);
    g_assert_true(again.type == array->type && again.count == array->count);
    g_assert_true(memcmp(again.elements, array->elements, size) == 0);
    g_free(again.elements);
    free(written.str);
}

classay_status fuzz_npy(const char *path, const GString *bytes, GString *meaning,
                        classay_error *error)
{
    npy_array array;
    const classay_status status = npy_read(path, &array, error);
    if (status != CLASSAY_OK) {
        g_assert_null(array.elements);
        return status;
    }
    const size_t size = array.count * classay_type_size(array.type) * (array.is_complex ? 2 : 1);
    check_elements(&array, size, bytes);
    if (!array.is_complex)
        check_comes_back(&array, size);
    g_free(array.elements);
    return CLASSAY_OK;
}
