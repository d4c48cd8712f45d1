// Workgroups of 3x5; the stub's loop, with comparisons in place of max.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D link;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rg32f) uniform writeonly image2D next_spill;

vec2 fed(vec2 own, float inflow) { own.y += inflow; return own; }
vec2 finished(vec2 own) { return own.y > own.x ? own.yy : own; }
vec2 chained(vec2 own, vec2 above) {
    vec2 both = above + own.y;
    if (both.x < own.x) both.x = own.x;
    return both;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;
    int to = imageLoad(link, cell).r;
    vec2 rule = imageLoad(spill, cell).xy;
    if (to == WAIT) {
        vec2 raked = rule;
        int unfinished = 0;
        int last = DONE;
        for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1) {
            ivec2 donor = neighbour_of(cell, findLSB(rest), size);
            if (imageLoad(link, donor).r == DONE) {
                raked = fed(raked, imageLoad(spill, donor).x);
            } else {
                unfinished++;
                last = index_of(donor, size);
            }
        }
        if (unfinished < 2) {
            rule = unfinished == 0 ? finished(raked) : raked;
            to = last;
        }
    } else if (to != DONE) {
        ivec2 ahead = cell_at(to, size);
        int beyond = imageLoad(link, ahead).r;
        if (beyond != WAIT) {
            rule = chained(rule, imageLoad(spill, ahead).xy);
            to = beyond;
        }
    }

    imageStore(next_link, cell, ivec4(to));
    imageStore(next_spill, cell, vec4(rule, 0.0, 0.0));
}
