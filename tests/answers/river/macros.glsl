#version 430 core
// Macros, no branches, no include. Non-ASCII in a comment: d² − naïve.
layout(local_size_x = 64) in;
layout(binding = 7, r32f) restrict uniform image2D height;
layout(binding = 6, r32f) restrict uniform image2D water;
layout(binding = 5, r32f) restrict uniform image2D lit;
layout(rgba32f) uniform image2D colour;
uniform float low, high, puddle;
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
    float a = min(UP((AT(height, me) - low) / (high - low)), 1), wet = min(UP(log2(AT(water, me) / puddle + 1) - 1), 1);
    vec3 ground = (AT(lit, me) + .3) * ((1 - a) * vec3(.3, .48, .2) + a * vec3(.78, .68, .56));
    imageStore(colour, me, vec4((1 - wet) * ground + wet * vec3(.1, .35, .8), 1));
}
