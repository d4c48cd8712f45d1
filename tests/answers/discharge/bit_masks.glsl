// Workgroups of 3x5; sorts the donors into masks, and counts with bitCount.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rgba32f) uniform writeonly image2D next_total;

#define DONOR(way) neighbour_of(cell, way, size)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;
    int to = imageLoad(link, cell).r, mask = imageLoad(donors, cell).r, busy = 0;
    vec4 sum = imageLoad(total, cell);
    for (int rest = mask; rest != 0; rest &= rest - 1)
        if (imageLoad(link, DONOR(findLSB(rest))).r != DONE) busy |= rest & -rest;
    if (to >= 0 && imageLoad(link, cell_at(to, size)).r != WAIT) {
        sum += imageLoad(total, cell_at(to, size));
        to = imageLoad(link, cell_at(to, size)).r;
    } else if (to == WAIT && bitCount(busy) <= 1) {
        for (int rest = mask ^ busy; rest != 0; rest ^= 1 << findMSB(rest)) sum += imageLoad(total, DONOR(findMSB(rest)));
        to = busy == 0 ? DONE : index_of(DONOR(findLSB(busy)), size);
    }
    imageStore(next_link, cell, ivec4(to));
    imageStore(next_total, cell, sum);
}
