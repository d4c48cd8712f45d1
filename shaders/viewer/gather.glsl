// Gather: packs what the picture needs from the simulation's textures, averaged down if the grid is large.
// Out: (ground, wetness, water surface, mark). Heights are in map widths. mark is 1 at sea, 2 with no data
// and -1 where the simulation has blown up, so that nothing after this pass meets a NaN.
#version 430

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D cover;
layout(rgba32f) uniform writeonly image2D land;

uniform float low;
uniform float lift;  // Map widths for each unit of height.
uniform float puddle;

bool broken(float value) {
    return (floatBitsToInt(value) & 0x7f800000) == 0x7f800000;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(land);
    if (any(greaterThanEqual(texel, size))) return;

    ivec2 first = texel * imageSize(ground) / size;
    ivec2 last = (texel + 1) * imageSize(ground) / size;
    vec2 total = vec2(0.0);
    float cells = 0.0;
    for (int y = first.y; y < last.y; y++) {
        for (int x = first.x; x < last.x; x++) {
            total += vec2(imageLoad(ground, ivec2(x, y)).r, imageLoad(water, ivec2(x, y)).r);
            cells += 1.0;
        }
    }
    float mark = imageLoad(cover, (first + last) / 2).r;
    vec2 mean = total / cells;
    if (broken(mean.x) || broken(mean.y)) {
        mean = vec2(low, 0.0);
        mark = -1.0;
    }
    // Water below zero is the first sign of a blow-up.
    mark = mean.y < -0.05 * puddle ? -1.0 : mark;
    float depth = clamp(mean.y, 0.0, 1e9 * puddle);
    float rock = clamp((mean.x - low) * lift, -0.2, 0.6);
    float wetness = mark == 1.0 ? 7.0 : log2(1.0 + depth / puddle);
    imageStore(land, texel, vec4(rock, wetness, min(rock + depth * lift, 0.6), mark));
}
