// Workgroups of 3x5; walks a 3x3 window, and measures each step with length().
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32i) uniform writeonly iimage2D receiver;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    float here = imageLoad(height, cell).r, steepest = 0.0;
    ivec2 best = cell;
    for (int dy = -1; dy <= 1; dy++) for (int dx = -1; dx <= 1; dx++) {
        ivec2 next = cell + ivec2(dx, dy);
        if (next == cell || !on_map(next, size)) continue;
        float fall = here - imageLoad(height, next).r;
        if (fall < 0.0) continue;
        if (fall == 0.0 && imageLoad(outlet, next).r == 0 && rank_of(next, size) > rank_of(cell, size)) continue;
        float slope = fall / length(vec2(dx, dy));
        if (best == cell || slope > steepest || (slope == steepest && rank_of(next, size) < rank_of(best, size))) {
            best = next;
            steepest = slope;
        }
    }
    imageStore(receiver, cell, ivec4(index_of(imageLoad(outlet, cell).r == 1 ? cell : best, size)));
}
