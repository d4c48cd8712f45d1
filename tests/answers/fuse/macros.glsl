#version 430 core
// Macros, no branches, no include. Non-ASCII in a comment: d² − naïve.
layout(local_size_x = 64) in;
layout(binding = 7, r32f) restrict uniform image2D height;
layout(binding = 6, r32f) restrict uniform image2D water;
layout(binding = 5, r32f) restrict uniform image2D sediment;
layout(binding = 4, r32f) restrict uniform image2D next_height;
layout(binding = 3, r32f) restrict uniform image2D next_water;
layout(binding = 2, r32f) restrict uniform image2D next_sediment;
uniform float move, soft, rain, carry, pick_up, settle, max_cut, calm;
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
    vec2 net = vec2(0), mine = vec2(AT(water, me), AT(sediment, me));
    float total = 0;
    EACH(n)
        float d = TOP(n) - TOP(me), theirs = soft + calm * AT(water, n) * AT(water, n);
        { ivec2 me = n; EACH(m) theirs += UP(TOP(me) - TOP(m)) * (TOP(me) - TOP(m)); END }
        net += UP(d) * d * vec2(AT(water, n), AT(sediment, n)) / theirs;
        total += UP(-d) * -d;
    END
    vec2 moved = mine + move * (net - total * mine / (total + soft + calm * mine.x * mine.x));
    float room = carry * sqrt(total) * mine.x / (1 + 20 * calm * mine.x) - mine.y;
    float delta = min(pick_up * UP(room), max_cut) - settle * UP(-room);
    imageStore(next_water, me, vec4(moved.x + rain));
    imageStore(next_sediment, me, vec4(moved.y + delta));
    imageStore(next_height, me, vec4(AT(height, me) - delta));
}
