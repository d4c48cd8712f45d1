// Workgroups of 3x5; finds the donor from its receiver, and never reads the mask.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D label;
layout(rg32ui) uniform readonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D next_receiver;

#define AT(image, index) imageLoad(image, ivec2((index) % size.x, (index) / size.x))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(receiver);
    if (outside(cell, size)) return;
    int me = index_of(cell, size), basin = AT(label, me).r, to = AT(receiver, me).r;
    uvec2 key = AT(lowest, me).xy;
    if (key != NO_PASS && key == AT(lowest, basin).xy) {
        ivec2 ends = ends_of(key, size);
        int other = AT(label, ends.x).r + AT(label, ends.y).r - basin;
        if (other < basin || AT(lowest, other).xy != key) {
            to = ends.x + ends.y - me;
            for (int way = 0; way < 8; way++) {
                if (!has_neighbour(cell, way, size)) continue;
                int next = index_of(neighbour_of(cell, way, size), size);
                if (AT(receiver, next).r == me && AT(lowest, next).xy == key) to = next;
            }
        }
    }
    imageStore(next_receiver, cell, ivec4(to));
}
