kernel void step_world(uint width, uint height, float inner, float outer, global const uchar *kinds,
                       global const float *before, global float *after)
{
    const uint x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const uint i = y * width + x;
    float sum = before[i];
    if (kinds[i] == 0) {
        const uint neighbours[] = {i - width, i + width, i - 1, i + 1};
        float weights = inner;
        sum *= inner;
        for (uint j = 0; j < 4; j++) {
            if (kinds[neighbours[j]] != 2) {
                weights += outer;
                sum += outer * before[neighbours[j]];
            }
        }
        sum = clamp(sum / weights, 0.0f, 1.0f);
    }
    after[i] = sum;
}
