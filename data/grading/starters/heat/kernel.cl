#define CONDUCTOR 0
#define FIXED 1
#define INSULATOR 2

/* One work-item for each cell: x is get_global_id(0), and y is get_global_id(1). */
kernel void step_world(uint width, uint height, float inner, float outer, global const uchar *kinds,
                       global const float *before, global float *after)
{
    /* Your code goes here. */
}
