// Donors: bit k is set if the neighbour in way k drains to this cell. Later passes then visit only those.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform writeonly iimage2D donors;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(receiver);
    if (outside(cell, size)) return;

    int found = 0;
    for (int way = 0; way < 8; way++) {
        bool gives = has_neighbour(cell, way, size)
            && imageLoad(receiver, neighbour_of(cell, way, size)).r == index_of(cell, size);
        found |= int(gives) << way;
    }
    imageStore(donors, cell, ivec4(found));
}
