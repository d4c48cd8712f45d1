// One macro for both look-ups, with floor, ceil and fract; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D raw;
layout(r32f) uniform readonly image2D shares;
layout(r32f) uniform readonly image2D table;
layout(r32f) uniform writeonly image2D height;
uniform float low;
uniform float gap;

#define LOOK(row, p) mix(imageLoad(row, ivec2(floor(p), 0)).r, imageLoad(row, ivec2(ceil(p), 0)).r, fract(p))

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(raw);
    if (any(greaterThanEqual(c, size))) return;
    vec2 last = vec2(imageSize(shares).x, imageSize(table).x) - 1.0;
    float place = clamp((imageLoad(raw, c).r - low) * (1.0 / gap), 0.0, last.x);
    place = clamp(LOOK(shares, place), 0.0, 1.0) * last.y;
    imageStore(height, c, vec4(LOOK(table, place)));
}
