// Workgroups of 8x8; a function returns as soon as it knows the receiver.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D label;
layout(rg32ui) uniform readonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D next_receiver;

int turned(ivec2 cell, ivec2 size) {
    int old = imageLoad(receiver, cell).r, basin = imageLoad(label, cell).r;
    uvec2 key = imageLoad(lowest, cell_at(basin, size)).xy;
    if (key == NO_PASS || key != imageLoad(lowest, cell).xy) return old;
    ivec2 ends = ends_of(key, size);
    int far = int(imageLoad(label, cell_at(ends.x, size)).r == basin);
    int other = imageLoad(label, cell_at(ends[far], size)).r;
    if (basin < other && imageLoad(lowest, cell_at(other, size)).xy == key) return old;
    for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1) {
        ivec2 donor = neighbour_of(cell, findLSB(rest), size);
        if (imageLoad(lowest, donor).xy == key) return index_of(donor, size);
    }
    return ends[far];
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(receiver);
    if (outside(cell, size)) return;
    imageStore(next_receiver, cell, ivec4(turned(cell, size)));
}
