// Nearest fault: one round of jump flooding. Each hex asks six others, `stride` away, for the nearest that they know.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D nearest;  // The index of the nearest fault found so far, or -1.
layout(r32i) uniform writeonly iimage2D next_nearest;

uniform int stride;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(nearest);
    if (outside(cell, size)) return;

    int best = imageLoad(nearest, cell).r;
    for (int way = 0; way < 6; way++) {
        ivec2 asked = hex_away(cell, way, stride, size);
        int offer = on_map(asked, size) ? imageLoad(nearest, asked).r : -1;
        if (offer < 0) continue;

        // Measure from this hex: what is nearest to the one that was asked need not be near here.
        int offered = separation(cell, cell_at(offer, size), size);
        int held = separation(cell, cell_at(max(best, 0), size), size);
        if (best < 0 || offered < held || (offered == held && offer < best)) best = offer;
    }

    imageStore(next_nearest, cell, ivec4(best));
}
