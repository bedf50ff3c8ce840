/* Steps the coursework's stock world, and prints how warm it has become. */
#include <classay/classay.h>

#include <stdio.h>

enum { SIDE = 100 };

static double mean_of(const float *temperatures)
{
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += (double)temperatures[i];
    return sum / (SIDE * SIDE);
}

int main(void)
{
    static uint8_t kinds[SIDE * SIDE];
    static float temperatures[SIDE * SIDE];
    classay_world_draw_stock(SIDE, kinds, temperatures);
    const double before = mean_of(temperatures);

    const classay_heat_problem problem = {
        .width = SIDE, .height = SIDE, .alpha = 0.1F, .dt = 1, .steps = 1000};
    classay_error error;
    classay_handle *handle;
    if (classay_open(NULL, NULL, &handle, &error) != CLASSAY_OK ||
        classay_heat_host(handle, &problem, kinds, temperatures, &error) != CLASSAY_OK)
        fprintf(stderr, "%s\n", error.message);
    classay_destroy(handle);

    const double after = mean_of(temperatures);
    printf("the mean temperature went from %.4f to %.4f\n", before, after);
    return !(after > before);
}
