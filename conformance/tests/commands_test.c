/* The commands that compute. The fixtures were saved by NumPy 1.24. */
#include "shell.h"

SHELL_SUITE(commands);

#define NONCE "0000000000000000000000000000000000000000000000000000000000000000"
#define PUZZLE "--params 48,5 --input 636C6173736179 --nonce "

Test(commands, dot_reads_every_form_that_numpy_writes)
{
    const char *const files[] = {"f8", "f8_big_endian", "f8_version2", "f8_version3"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_output(shell("classay dot $FIXTURES/%s.npy $FIXTURES/f8.npy", files[i]),
                      "30.5625\n");
    expect_output(shell("classay dot $FIXTURES/f4.npy <(cat $FIXTURES/f4.npy)"), "30.5625\n");
    expect_output(shell("classay dot $FIXTURES/empty.npy $FIXTURES/empty.npy"), "0\n");
    expect_output(shell("classay dot --device ref $FIXTURES/thirds.npy $FIXTURES/thirds.npy"),
                  "0.1111111111111111\n");
}

Test(commands, dot_takes_complex_vectors)
{
    const char *const devices[] = {"--device ref", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        expect_output(shell("classay dot $FIXTURES/c8_big_endian.npy{,} %s", devices[i]),
                      "-10-20j\n");
        expect_output(
            shell("classay dot $FIXTURES/c8_big_endian.npy{,} --conjugate %s", devices[i]),
            "30+0j\n");
    }
    expect_outcome(shell("classay reduce $FIXTURES/{keys,c16}.npy --out-keys k --out-values v"), 1,
                   "is complex128, and values");
}

Test(commands, reduce_takes_an_operator_from_a_file)
{
    const char *const reduce = "classay reduce $FIXTURES/{keys,f8}.npy --op-source op.cl "
                               "--out-keys k.npy --out-values v.npy";
    write_file(
        "op.cl",
        "\xef\xbb\xbfVALUE combine(VALUE a, VALUE b)\r\n{ return a + b; } // no last newline");
    expect_output(shell("%s && cmp v.npy $FIXTURES/out_sums.npy", reduce), "");
    expect_outcome(shell("%s --device ref", reduce), 2, "needs an OpenCL device");
    write_file("op.cl", "VALUE combine(VALUE a, VALUE b)\n{ return a + c; }");
    expect_outcome(shell("%s", reduce), 2, "your source:2");
}

Test(commands, other_arrays_are_refused_by_name)
{
    const char *const refusals[][2] = {
        {"$FIXTURES/matrix.npy", "shape is (2, 3)"},
        {"$FIXTURES/scalar.npy", "shape is ()"},
        {"$FIXTURES/f2.npy", "float16"},
        {"$FIXTURES/c16.npy", "complex128"},
        {"$FIXTURES/bool.npy", "bool"},
        {"$FIXTURES/structured.npy", "structured"},
        {"$FIXTURES/archive.npz", ".npz archive"},
        {"$FIXTURES/f4.npy", "is float32 and"},
        {"$FIXTURES/keys.npy", "is int64 and"},
        {"$FIXTURES/empty.npy", "lengths differ"},
        {"<(head -c 150 $FIXTURES/f8.npy)", "ends before the last of its 5"},
        {"<(head -c 40 $FIXTURES/f8.npy)", "ends within its header"},
        {"<(cat $FIXTURES/f8.npy{,})", "more data follows"},
        {"<(echo 1,2,3)", "not a .npy file"},
        {"missing.npy", "cannot read missing.npy"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        expect_outcome(shell("classay dot %s $FIXTURES/f8.npy", refusals[i][0]), 1, refusals[i][1]);
}

Test(commands, reduce_writes_what_numpy_would)
{
    const char *const devices[] = {"--device ref", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        expect_output(
            shell("classay reduce $FIXTURES/{keys,f8}.npy --out-keys k.npy --out-values v.npy %s &&"
                  "cmp k.npy $FIXTURES/out_keys.npy && cmp v.npy $FIXTURES/out_sums.npy && ls -A",
                  devices[i]),
            "k.npy\nv.npy\n");
    expect_output(
        shell("classay reduce $FIXTURES/{keys,f8}.npy --op max --device ref --out-keys /dev/null "
              "--out-values v.npy && classay dot --device ref v.npy v.npy"),
        "26.5625\n");
}

Test(commands, a_failed_reduce_leaves_old_files_alone)
{
    const char *const start =
        "echo old > k; classay reduce --device ref $FIXTURES/{keys,f8}.npy --out-keys k";
    expect_outcome(shell("%s --out-values /dev/full", start), 1, "No space left");
    expect_outcome(shell("%s --out-values nowhere/v", start), 1, "cannot write nowhere/v");
    expect_outcome(shell("%s --out-values ./k", start), 2, "two outputs");
    expect_outcome(
        shell("cp $FIXTURES/keys.npy in; classay reduce in in --out-keys k --out-values ./in"), 2,
        "is an input");
    expect_output(shell("cmp in $FIXTURES/keys.npy && rm in"), "");
    expect_outcome(shell("%s --out-values v --op mean", start), 2, "sum min max first");
    expect_output(shell("ls -A; cat k"), "k\nold\n");
}

Test(commands, every_solution_verifies_and_the_device_agrees_with_the_oracle)
{
    expect_output(shell("classay equihash solve " PUZZLE NONCE " --count 300 > found &&"
                        "classay equihash solve " PUZZLE NONCE
                        " --count 300 --device ref | cmp - found &&"
                        "tail -1 found | cut -c1-4"),
                  "2b01\n");
    expect_output(
        shell("read -r n s < found; classay equihash verify " PUZZLE "$n --solution ${s^^}"),
        "valid\n");
    expect_outcome(shell("read -r n s < found; classay equihash verify " PUZZLE
                         "$n --solution $s --personal BgoldPoW"),
                   1, "invalid: collision");
    expect_outcome(shell("classay equihash verify " PUZZLE NONCE " --solution 00"), 1,
                   "invalid: length");
    expect_outcome(shell("classay equihash solve " PUZZLE "00"), 2, "32 bytes");
    expect_outcome(shell("classay equihash solve " PUZZLE "0x00"), 2, "hexadecimal");
    expect_outcome(shell("classay equihash solve --params 210,9"), 2, "not one of");
    expect_outcome(
        shell("classay equihash solve --device ref " PUZZLE NONCE " --count 99999999 > /dev/full"),
        1, "cannot write");
}

Test(commands, without_a_runtime_the_message_says_what_to_install)
{
    expect_outcome(shell(WITHOUT_OPENCL "classay devices"), 2, "apt install pocl-opencl-icd");
    expect_outcome(shell(WITHOUT_OPENCL "classay check"), 2, "apt install pocl-opencl-icd");
    expect_outcome(shell(WITHOUT_OPENCL "classay check --device ref dot/sdot/n=9"), 0,
                   "PASSED: 1 pass");
    expect_output(shell(WITHOUT_OPENCL "CLASSAY_DEVICE=ref classay dot $FIXTURES/f4.npy{,}"),
                  "30.5625\n");
    expect_outcome(shell("classay dot --device abacus $FIXTURES/f4.npy{,}"), 2,
                   "no OpenCL device matches");
    expect_outcome(shell("classay devices --json -"), 0, "\"default\": true");
}

Test(commands, block_headers_are_verified_line_by_line)
{
#define VERIFY "classay equihash verify --params 48,5 "
    expect_outcome(shell("input=$(printf %%0216d 7); classay equihash solve --params 48,5 --input "
                         "$input --nonce " NONCE
                         " --count 20 | while read -r n s; do echo $input${n}24$s; done >headers"),
                   0, "Sol/s");
    expect_output(
        shell("test -s headers; " VERIFY
              "headers | uniq -c | xargs >seen; echo $(wc -l <headers) valid | cmp - seen"),
        "");
    expect_output(shell("{ printf '\\xef\\xbb\\xbf'; head -n 1 headers | tr a-f A-F; printf ' "
                        "\\n\\t'; head -n 1 headers; } | "
                        "sed 's/$/\\r/' | head -c -2 | " VERIFY),
                  "valid\nvalid\n");
    static const char *const spoilt[][2] = {
        {"2s/^0/1/", "valid\ninvalid: collision"},
        {"2s/..$//", "valid\ninvalid: length: line 2 has 35 bytes"},
        {"2s/.$//", "valid\ninvalid: line 2: 353 digits are an odd number"},
        {"2s/^/0x/", "valid\ninvalid: line 2: character 2 "},
        {"2s/.*/00/", "valid\ninvalid: line 2: 2 digits are too few"},
        {"2s/^\\(.\\{280\\}\\)24/\\1fd2400/", "valid\ninvalid: length: line 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spoilt); i++)
        expect_outcome(shell("sed '%s' headers | " VERIFY "-", spoilt[i][0]), 1, spoilt[i][1]);
    expect_outcome(shell(VERIFY "/dev/null"), 2, "holds no header");
    expect_outcome(shell(VERIFY "/dev/zero"), 1, "a line has at most");
    expect_outcome(shell("iconv -t utf-16 headers | " VERIFY), 1, "not UTF-8");
}

Test(commands, bench_shows_the_stages_of_each_equihash_variant)
{
    const outcome seen =
        shell("classay bench equihash/48,5/nonces=2@shape=gpu,equihash.local-atomics={1,0}");
    expect_outcome(seen, 0, "each; with local atomics; the device does");
    expect_outcome(seen, 0, "each; without local atomics; the device does");
    expect_outcome(seen, 0, ", rounds ");
}
