// Workgroups of 8x8; one macro applies a rule, and a list holds the unfinished donors.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rg32f) uniform writeonly image2D next_spill;

#define APPLY(rule, inflow) max((rule).x, (rule).y + (inflow))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;
    int to = imageLoad(link, cell).r;
    vec2 rule = imageLoad(spill, cell).xy;
    if (to >= 0) {
        ivec2 ahead = cell_at(to, size);
        vec2 above = imageLoad(spill, ahead).xy;
        if (imageLoad(link, ahead).r != WAIT) {
            rule = vec2(APPLY(rule, above.x), above.y + rule.y);
            to = imageLoad(link, ahead).r;
        }
    } else if (to == WAIT) {
        int busy[8], count = 0;
        float inflow = 0.0;
        for (int way = 0; way < 8; way++) {
            if ((imageLoad(donors, cell).r & 1 << way) == 0) continue;
            ivec2 donor = neighbour_of(cell, way, size);
            if (imageLoad(link, donor).r == DONE) inflow += imageLoad(spill, donor).x;
            else busy[count++] = index_of(donor, size);
        }
        if (count == 0) rule.x = APPLY(rule, inflow), to = DONE;
        if (count == 1) to = busy[0];
        if (count <= 1) rule.y += inflow;
    }
    imageStore(next_link, cell, ivec4(to));
    imageStore(next_spill, cell, rule.xyxy);
}
