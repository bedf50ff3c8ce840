#include "marking.h"

const char *cause_in_text(const char *id, const char *message, const char *printed)
{
    static const struct {
        const char *pattern, *cause;
    } signs[] = {
        {"(n.?t|not|to|error) (open|load|read|find).*\\.cl\\b|\\.cl\\b.*(no such file|not found)",
         "kernel file not found: its path must hold from the top folder of the submission, on "
         "Linux, "
         "where capitals matter"},
        {"CL_BUILD_PROGRAM_FAILURE|clBuildProgram|errors? generated\\.",
         "the kernel does not compile"},
        {"undefined symbol: classay_", "it calls classay's own library, which submissions cannot"},
        {"undefined symbol", "the plug-in uses a function that it was not linked with"},
        {"CL_INVALID_WORK_GROUP_SIZE",
         "the global size is no multiple of the local size, or the local size is too large"},
        {"^[^\n]*[/,](n|steps|nonces)=0(,.*)?\n.*exited with|CL_INVALID_(BUFFER|GLOBAL_WORK)_SIZE",
         "it fails when there is nothing to do, such as by making an empty buffer or launch"},
        {"data race", "a data race: work-items use the same memory with no barrier between them"},
        {"Invalid (read|write)|signal (7|11) ", "memory is read or written outside an array"},
        {"no answer within", "an endless loop, or a barrier that not every work-item reaches"},
    };
    g_autofree char *text = g_strjoin("\n", id, message, printed, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_regex_match_simple(signs[i].pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return signs[i].cause;
    return NULL;
}
