// Finds the least distance, and then the least index at that distance; 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32i) uniform readonly iimage2D nearest;
layout(r32i) uniform writeonly iimage2D next_nearest;
uniform int stride;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(nearest);
    if (any(greaterThanEqual(c, size))) return;
    int heard[7], far[7], least = 1 << 30;
    for (int k = 0; k < 7; k++) {
        ivec2 at = hex_away(c, k % 6, k < 6 ? stride : 0, size);
        heard[k] = -1;
        if (on_map(at, size)) heard[k] = imageLoad(nearest, at).r;
        far[k] = heard[k] < 0 ? 1 << 30 : separation(c, cell_at(heard[k], size), size);
        least = min(least, far[k]);
    }
    uint best = ~0u;
    for (int k = 0; k < 7; k++) if (far[k] == least) best = min(best, uint(heard[k]));
    imageStore(next_nearest, c, ivec4(best));
}
