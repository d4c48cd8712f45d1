// Differ: 1 for each 16x16 block in which two images are not the same. The host reads only this to end a loop.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D first;
layout(r32i) uniform readonly iimage2D second;
layout(r32i) uniform writeonly iimage2D differs;

uniform int against_done;  // If not 0, DONE stands in for `second`.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(differs))) return;

    ivec2 last = min(16 * cell + 16, imageSize(first));
    bool found = false;
    for (int y = 16 * cell.y; y < last.y && !found; y++) {
        for (int x = 16 * cell.x; x < last.x; x++) {
            found = found || imageLoad(first, ivec2(x, y)).r != (against_done != 0 ? DONE : imageLoad(second, ivec2(x, y)).r);
        }
    }
    imageStore(differs, cell, ivec4(found));
}
