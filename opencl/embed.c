/* A build step: `embed FILE HEADER` writes FILE as a C string named after it (dot.cl: dot_cl). */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    FILE *in = argc == 3 ? fopen(argv[1], "rb") : NULL;
    FILE *out = in ? fopen(argv[2], "w") : NULL;
    if (!out) {
        perror("embed FILE HEADER");
        return 1;
    }
    const char *slash = strrchr(argv[1], '/');
    fputs("static const char ", out);
    for (const char *letter = slash ? slash + 1 : argv[1]; *letter; letter++)
        putc(isalnum((unsigned char)*letter) ? *letter : '_', out);
    fputs("[] = {\n", out);
    for (int byte; (byte = getc(in)) != EOF;)
        fprintf(out, "'\\x%02x',%s", (unsigned)byte, byte == '\n' ? "\n" : "");
    fputs("0};\n", out);
    return ferror(in) | fclose(in) | fclose(out) ? 1 : 0;
}
