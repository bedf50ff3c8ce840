/* libFuzzer's entry points, for the parser that $PARSER names. */
#include "mutate.h"
#include "parsers.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

int LLVMFuzzerInitialize(int *count G_GNUC_UNUSED, char ***arguments G_GNUC_UNUSED)
{
    choose_parser(g_getenv("PARSER"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
    parser_accepts(bytes);
    return 0;
}

/* Coverage cannot guide libFuzzer through Jansson, so half of the changes are to whole words. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    random_source source = random_from(seed, "");
    if (random_below(&source, 2))
        return LLVMFuzzerMutate(data, size, room);
    g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
    mutate(bytes, &source);
    memcpy(data, bytes->str, MIN(bytes->len, room));
    return MIN(bytes->len, room);
}
