/* The coursework's three tools, under both of their names. */
#include "shell.h"

#include <png.h>

#include <stdint.h>

SHELL_SUITE(heat_tools);

Test(heat_tools, they_form_a_pipeline)
{
    const outcome seen = shell(
        "classay heat make 33 0.2 1 | classay heat step --variant optimise=1 -0.1 9 > device");
    cr_expect_str_eq(seen.err, "Loaded world with w=33, h=33\nStepping by dt=-0.1 for n=9\n");
    expect_output(
        shell("classay heat make 33 0.2 | classay heat step --device ref -0.1 9 | cmp - device"),
        "");
    expect_output(shell("classay heat render < device | wc -c"), "3354\n");
    expect_outcome(shell("classay heat render a.bmp < device && test -s a.bmp"), 0,
                   "Rendering to a.bmp");
    expect_outcome(shell("classay heat render device < device"), 2, "is an input");
}

Test(heat_tools, they_refuse_what_the_coursework_misreads)
{
    const char *const refusals[][2] = {
        {"make 2", "the side"},       {"make 1e3", "the side"},
        {"make 10 0,1", "alpha"},     {"make 10 inf", "alpha"},
        {"make 10 1 true", "binary"}, {"make 10 1 1 1", "one too many"},
        {"step 0.1 -1", "steps"},     {"step 0.1 2.5", "steps"},
        {"step nan", "dt"},           {"step --fast", "no option --fast"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        expect_outcome(shell("classay heat %s", refusals[i][0]), 2, refusals[i][1]);
    expect_outcome(shell("echo HPCEHeatWorldV0 1 1 0.1 - 0 - 0 End | classay heat step"), 1,
                   "x=0, y=0");
    expect_outcome(shell("classay heat make > /dev/full"), 1, "No space left");
}

Test(heat_tools, the_courseworks_names_are_the_same_tools)
{
    expect_output(
        shell("make_world 20 0.3 1 | step_world 2 7 | render_world a.bmp; classay heat make "
              "20 0.3 1 | classay heat step 2 7 | classay heat render | cmp - a.bmp"),
        "");
    expect_outcome(shell("ln -s $(command -v classay) step_world_v2; ./step_world_v2"), 2, "Usage");
}

Test(heat_tools, only_a_job_that_repays_it_starts_opencl)
{
    expect_output(shell("make_world 10 >10; make_world 1000 0.1 1 >1000"), "");
    expect_output(shell("{ echo HPCEHeatWorldV0 3 50000 0.1 -; yes 1 | head -n 150000; echo -; yes "
                        "0 | head -n 150000; echo End; } >thin"),
                  "");
#define UNNAMED WITHOUT_OPENCL "unset CLASSAY_DEVICE HPCE_SELECT_PLATFORM HPCE_SELECT_DEVICE; "
    static const char *const small[] = {"0.1 0 <1000", "0.1 20 1 <1000", "0.1 5000000 <10",
                                        "0.1 2000 1 <thin"};
    for (size_t i = 0; i < G_N_ELEMENTS(small); i++)
        expect_outcome(shell(UNNAMED "step_world %s >out", small[i]), 0, "Stepping");
    expect_outcome(shell(UNNAMED "step_world 0.1 1000 <1000"), 2, "no OpenCL device");
    expect_outcome(shell(UNNAMED "step_world --device cpu <10"), 2, "no OpenCL device");
    expect_outcome(shell(UNNAMED "CLASSAY_DEVICE=cpu step_world <10"), 2, "no OpenCL device");
    expect_outcome(shell(UNNAMED "HPCE_SELECT_DEVICE=0 step_world <10"), 2, "no OpenCL platform");
    expect_outcome(shell("step_world --device ref --variant shape=gpu <10"), 2, "no variants");
}

Test(heat_tools, the_courseworks_variables_choose_the_device)
{
    expect_output(shell("make_world 30 >in; step_world --device ref 1 50 1 <in >expected"), "");
#define STEP "step_world 1 50 1 <in"
    /* As a program under check, it is given the variables of the device on trial. */
    expect_outcome(shell("classay check heat/random/w=64,h=37 --program 'env -u CLASSAY_DEVICE "
                         "step_world --variant heat.form=packed'"),
                   0, "1 pass");
    expect_output(shell("HPCE_SELECT_PLATFORM=0 env -u CLASSAY_DEVICE " STEP " | cmp - expected"),
                  "");
    static const char *const wrong[][2] = {
        {"HPCE_SELECT_PLATFORM=99", "HPCE_SELECT_PLATFORM must be a platform from 0 to"},
        {"HPCE_SELECT_PLATFORM=-1", "not \"-1\""},
        {"HPCE_SELECT_DEVICE=gpu", "HPCE_SELECT_DEVICE must be a device from 0 to"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        expect_outcome(shell("%s env -u CLASSAY_DEVICE " STEP, wrong[i][0]), 2, wrong[i][1]);
        expect_output(shell("%s CLASSAY_DEVICE=ref " STEP " | cmp - expected", wrong[i][0]), "");
    }
}

Test(heat_tools, a_png_has_row_0_at_the_top)
{
    write_file("world", "HPCEHeatWorldV0 3 2 0.1 - 1 1 2 2 1 1 - 1 0 1 0 0.5 0 End");
    expect_outcome(shell("render_world picture.PNG <world"), 0, "Rendering to picture.PNG");
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, "picture.PNG"));
    cr_assert(image.width == 3 && image.height == 2);
    image.format = PNG_FORMAT_RGB;
    uint8_t pixels[2][3][3];
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint8_t expected[2][3][3] = {{{255, 0, 0}, {0, 0, 255}, {0, 255, 0}},
                                       {{0, 255, 0}, {127, 0, 128}, {0, 0, 255}}};
    cr_expect_arr_eq(pixels, expected, sizeof pixels);

    expect_outcome(shell("echo HPCEHeatWorldV0 0 0 1 - - End | render_world empty.png"), 2,
                   "sides");
    expect_outcome(shell("ln -s /dev/full full.png; render_world full.png <world"), 1,
                   "No space left");
    expect_output(shell("ls"), "full.png\npicture.PNG\nworld\n");
}

/* The runs would take hours. Each is ended once it has shown its progress. */
Test(heat_tools, a_long_run_shows_progress_on_a_terminal)
{
    static const char *const options[] = {"--device ref", "--variant optimise=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        expect_outcome(
            shell(
                "make_world 300 >in; : >seen; script -qfc 'exec step_world %s 0.1 4000000000 <in' "
                "seen </dev/null >/dev/null & until grep -q 'to go' seen || ! kill -0 $!; do sleep "
                "0.1; "
                "done; kill $!; wait; cat seen",
                options[i]),
            0, " of 4000000000, about ");
}
