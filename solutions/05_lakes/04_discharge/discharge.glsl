// Discharge: one round of rake and compress. When every link is DONE, `total` is the sum of all that lies upstream.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D donors;  // Bit k is set if the neighbour in way k drains here.
layout(r32i) uniform readonly iimage2D link;  // DONE, WAIT, or the index of a cell upstream.
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rgba32f) uniform writeonly image2D next_total;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;

    int to = imageLoad(link, cell).r;
    vec4 sum = imageLoad(total, cell);
    if (to == WAIT) {
        vec4 finished = vec4(0.0);
        int unfinished = 0;
        int last = DONE;
        // Each turn takes the lowest bit that is left, so only the donors are visited.
        for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1) {
            ivec2 donor = neighbour_of(cell, findLSB(rest), size);
            if (imageLoad(link, donor).r == DONE) {
                finished += imageLoad(total, donor);
            } else {
                unfinished++;
                last = index_of(donor, size);
            }
        }
        // Rake. The link changes in the same pass, so no donor is ever added twice.
        bool rakes = unfinished < 2;
        sum += rakes ? finished : vec4(0.0);
        to = rakes ? last : WAIT;
    } else if (to != DONE) {
        // Compress. A waiting cell has no link to take over, and its total is not ready.
        ivec2 ahead = cell_at(to, size);
        int beyond = imageLoad(link, ahead).r;
        bool jumps = beyond != WAIT;
        sum += jumps ? imageLoad(total, ahead) : vec4(0.0);
        to = jumps ? beyond : to;
    }

    imageStore(next_link, cell, ivec4(to));
    imageStore(next_total, cell, sum);
}
