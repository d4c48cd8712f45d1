// Workgroups of 8x8; one sweep finds the steepest slope, and another the lowest rank.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32i) uniform writeonly iimage2D receiver;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    float slopes[8], steepest = 0.0;
    for (int way = 0; way < 8; way++) {
        slopes[way] = -1.0;
        if (imageLoad(outlet, cell).r == 1 || !has_neighbour(cell, way, size)) continue;
        ivec2 next = neighbour_of(cell, way, size);
        float fall = imageLoad(height, cell).r - imageLoad(height, next).r;
        if (fall != 0.0 || imageLoad(outlet, next).r == 1 || rank_of(next, size) < rank_of(cell, size))
            slopes[way] = fall / length_of(way);
        steepest = max(steepest, slopes[way]);
    }
    ivec2 best = cell;
    for (int way = 7; way >= 0; way--) {
        ivec2 next = neighbour_of(cell, way, size);
        if (slopes[way] == steepest && (best == cell || rank_of(next, size) < rank_of(best, size))) best = next;
    }
    imageStore(receiver, cell, ivec4(index_of(best, size)));
}
