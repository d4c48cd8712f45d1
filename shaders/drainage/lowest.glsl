// Lowest: the discharge task's rake and compress, keeping the least key upstream in place of a sum.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rg32ui) uniform readonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rg32ui) uniform writeonly uimage2D next_lowest;

const int JUMPS = 3;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;

    int to = imageLoad(link, cell).r;
    uvec2 least = imageLoad(lowest, cell).xy;
    if (to == WAIT) {
        uvec2 folded = least;
        int unfinished = 0;
        int last = DONE;
        for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1) {
            ivec2 donor = neighbour_of(cell, findLSB(rest), size);
            if (imageLoad(link, donor).r == DONE) {
                folded = lower_of(folded, imageLoad(lowest, donor).xy);
            } else {
                unfinished++;
                last = index_of(donor, size);
            }
        }
        if (unfinished < 2) {
            least = folded;
            to = last;
        }
    }
    // Several jumps cost little more than one, and save whole passes.
    for (int jumps = 0; jumps < JUMPS && to >= 0; jumps++) {
        ivec2 ahead = cell_at(to, size);
        int beyond = imageLoad(link, ahead).r;
        if (beyond == WAIT) break;
        least = lower_of(least, imageLoad(lowest, ahead).xy);
        to = beyond;
    }
    imageStore(next_link, cell, ivec4(to));
    imageStore(next_lowest, cell, uvec4(least, 0u, 0u));
}
