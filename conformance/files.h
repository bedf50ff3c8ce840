/* Reading the users' text files, and writing files so that they appear whole or not at all. */
#ifndef CLASSAY_FILES_H
#define CLASSAY_FILES_H

#include <classay/status.h>

#include <jansson.h>

#include <stdbool.h>
#include <stdio.h>

enum { MAX_TEXT_FILE_BYTES = 256 << 20 };

/* These two give UTF-8 without a byte-order mark, for g_free. */
classay_status read_text_file(const char *path, char **text, classay_error *error);
classay_status read_text_up_to(size_t most_bytes, const char *path, char **text,
                               classay_error *error);

classay_status parse_json(const char *text, const char *path, json_t **document,
                          classay_error *error);
classay_status read_json_file(const char *path, json_t **document, classay_error *error);

/* Open outputs before long work, so that a bad path is found before anything can be lost. */
typedef struct {
    FILE *stream;
    char *path;
    char *draft; /* NULL if the path is "-", a device or a pipe, which are written directly */
    bool is_stdout;
} output_file;

classay_status output_open(output_file *file, const char *path, classay_error *error);

/* Opens the paths that are not NULL. Two that are the same file are refused. */
classay_status outputs_open(output_file *files, const char *const *paths, size_t count,
                            classay_error *error);

/* Refuses an output path that is the same regular file as an input. Either may be NULL. */
classay_status check_not_an_input(const char *output, const char *input, classay_error *error);

/* Closes the stream, and fails if any write did. Publishing then moves the draft to the path. */
classay_status output_close(output_file *file, classay_error *error);
classay_status output_publish(output_file *file, classay_error *error);

/* Makes a folder and its parents. */
classay_status make_folder(const char *path, int mode, classay_error *error);

/* The absolute path, with links followed as far as it exists. For g_free. */
char *resolve_path(const char *path);

/* Removes a draft that was not published. Accepts a file that is all zeros. */
void output_clear(output_file *file);

#endif
