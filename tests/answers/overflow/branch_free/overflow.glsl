// Workgroups of 64x1; works out both the rake and the jump, and then selects.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rg32f) uniform writeonly image2D next_spill;

const ivec2 STEPS[8] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;
    int to = imageLoad(link, cell).r, busy = 0, left = DONE;
    float inflow = 0.0;
    for (int i = 7; i >= 0; i--) {
        int gives = imageLoad(donors, cell).r >> i & 1;
        ivec2 donor = cell + gives * STEPS[i];
        int waits = gives * int(imageLoad(link, donor).r != DONE);
        inflow += float(gives - waits) * imageLoad(spill, donor).x;
        busy += waits;
        left = waits == 1 ? index_of(donor, size) : left;
    }
    ivec2 ahead = cell_at(max(to, 0), size);
    int beyond = imageLoad(link, ahead).r;
    vec4 own = imageLoad(spill, cell), raked = own + vec4(0.0, inflow, 0.0, 0.0), jumped = imageLoad(spill, ahead) + own.y;
    raked.x = busy == 0 ? max(raked.x, raked.y) : raked.x;
    jumped.x = max(jumped.x, own.x);
    bool rakes = to == WAIT && busy < 2, jumps = to >= 0 && beyond != WAIT;
    imageStore(next_link, cell, ivec4(rakes ? left : jumps ? beyond : to));
    imageStore(next_spill, cell, rakes ? raked : jumps ? jumped : own);
}
