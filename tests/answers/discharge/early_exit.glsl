// Workgroups of 8x8; a switch, and each case stores and leaves as soon as it can.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rgba32f) uniform writeonly image2D next_total;

#define LEAVE(to, sum) { imageStore(next_link, cell, ivec4(to)); imageStore(next_total, cell, sum); return; }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;
    int to = imageLoad(link, cell).r;
    vec4 own = imageLoad(total, cell), sum = own;
    switch (to) {
    case DONE:
        LEAVE(DONE, own)
    case WAIT:
        to = DONE;
        for (int way = 0; way < 8; way++) {
            if (bitfieldExtract(uint(imageLoad(donors, cell).r), way, 1) == 0u) continue;
            ivec2 donor = neighbour_of(cell, way, size);
            if (imageLoad(link, donor).r == DONE) sum += imageLoad(total, donor);
            else if (to == DONE) to = index_of(donor, size);
            else LEAVE(WAIT, own)
        }
        LEAVE(to, sum)
    }
    ivec2 ahead = cell_at(to, size);
    if (imageLoad(link, ahead).r == WAIT) LEAVE(to, own)
    LEAVE(imageLoad(link, ahead).r, own + imageLoad(total, ahead))
}
