#version 430 core
// Macros, no branches, no include. Non-ASCII in a comment: d² − naïve.
layout(local_size_x = 64) in;
layout(binding = 7, r32f) restrict uniform image2D height;
layout(binding = 6, r32f) restrict uniform image2D lit;
uniform float relief;
#define SIZE imageSize(height)
#define AT(image, p) imageLoad(image, ((p) % SIZE + SIZE) % SIZE).x
#define EACH(n) for (int k = 0; k < 4; ++k) { ivec2 n = me + SIZE * 2 + (k < 2 ? ivec2(2 * k - 1, 0) : ivec2(0, 2 * k - 5));
#define END }
#define TOP(p) \
    (AT(height, p) + AT(water, p))
#define UP(x) (0.5 * ((x) + abs(x)))
#define BEGIN ivec2 me = ivec2(gl_GlobalInvocationID); if (any(greaterThanEqual(me, SIZE))) return

void main() {
    BEGIN;
    ivec2 p = me + SIZE;
    float gx = (AT(height, p + ivec2(1, 0)) - AT(height, p - ivec2(1, 0))) / 2 * relief;
    float gy = (AT(height, p + ivec2(0, 1)) - AT(height, p - ivec2(0, 1))) / 2 * relief;
    imageStore(lit, me, vec4(UP(1 + gx + gy) / sqrt(3) / sqrt(pow(abs(gx), 2.0) + pow(abs(gy), 2.0) + 1)));
}
