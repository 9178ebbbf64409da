// A batch is 16 bytes of a row: one pixel of floats, or four pixels of bytes.
//
// Each stage of the work is done for the whole batch before the next begins. llvmpipe keeps that
// order, so the processor overlaps the four chains of arithmetic and their waits for memory.

const int BATCH = FLOATS == 1 ? 1 : 4;

#define EACH(i) for (int i = 0; i < BATCH; i++)

// What one sample looks at.
struct Sight {
    vec3 ray;       // in the sky's space, of any length
    float width;    // at the ray's end: the angle that it covers, times the ray's length
    float coverage; // how much of it shows the sky
};
