// Workgroups of 64x1; its own table, no branches, and it multiplies by 1 / sqrt(2).
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32i) uniform writeonly iimage2D receiver;

const ivec2 STEPS[8] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    float here = imageLoad(height, cell).r, steepest = -1.0;
    int best = cell.x + size.x * cell.y;
    uint best_rank = 0u;
    for (int i = 0; i < 8; i++) {
        ivec2 next = clamp(cell + STEPS[i], ivec2(0), size - 1);
        float slope = (here - imageLoad(height, next).r) * (i < 4 ? 1.0 : 0.70710678);
        uint rank = rank_of(next, size);
        bool may = slope > 0.0 || (slope == 0.0 && (imageLoad(outlet, next).r > 0 || rank < rank_of(cell, size)));
        bool better = slope > steepest || (slope == steepest && rank < best_rank);
        bool wins = may && better && next == cell + STEPS[i] && imageLoad(outlet, cell).r == 0;
        best = wins ? next.x + size.x * next.y : best;
        best_rank = wins ? rank : best_rank;
        steepest = wins ? slope : steepest;
    }
    imageStore(receiver, cell, ivec4(best));
}
