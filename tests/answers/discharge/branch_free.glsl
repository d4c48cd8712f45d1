// Workgroups of 64x1; works out both the rake and the jump, and then selects.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rgba32f) uniform writeonly image2D next_total;

const ivec2 STEPS[8] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;
    int to = imageLoad(link, cell).r, busy = 0, left = DONE;
    vec4 raked = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        int gives = imageLoad(donors, cell).r >> i & 1;
        ivec2 donor = cell + gives * STEPS[i];
        int done = int(imageLoad(link, donor).r == DONE);
        raked += float(gives * done) * imageLoad(total, donor);
        busy += gives * (1 - done);
        left = max(left, gives * (1 - done) * (index_of(donor, size) + 1) - 1);
    }
    ivec2 ahead = cell_at(max(to, 0), size);
    int beyond = imageLoad(link, ahead).r;
    bool rakes = to == WAIT && busy < 2, jumps = to >= 0 && beyond != WAIT;
    imageStore(next_link, cell, ivec4(rakes ? left : jumps ? beyond : to));
    imageStore(next_total, cell, float(rakes) * raked + float(jumps) * imageLoad(total, ahead) + imageLoad(total, cell));
}
