// Fold: each thread sums a 32x32 block and finds its largest value, so the host reads a thousandth as much.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D values;
layout(rgba32f) uniform writeonly image2D folded;

const int BLOCK = 32;

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (outside(block, imageSize(folded))) return;

    ivec2 first = block * BLOCK;
    ivec2 last = min(first + BLOCK, imageSize(values));
    // Heights are large and their changes small, so a float32 total would swamp the ledger.
    double total = 0.0lf;
    float peak = imageLoad(values, first).r;
    for (int y = first.y; y < last.y; y++) {
        for (int x = first.x; x < last.x; x++) {
            float value = imageLoad(values, ivec2(x, y)).r;
            total += double(value);
            peak = max(peak, value);
        }
    }
    precise float most = float(total);
    precise float rest = float(total - double(most));
    imageStore(folded, block, vec4(most, rest, peak, 0.0));
}
