// Descent: each cell chooses the neighbour that it drains to. A pit or an outlet chooses itself.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32i) uniform writeonly iimage2D receiver;  // The chosen cell's index.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float here = imageLoad(height, cell).r;
    bool drains = imageLoad(outlet, cell).r == 0;
    ivec2 best = cell;
    float steepest = -1.0;
    for (int way = 0; way < 8; way++) {
        if (!drains || !has_neighbour(cell, way, size)) continue;
        ivec2 next = neighbour_of(cell, way, size);
        float there = imageLoad(height, next).r;
        // On level ground water runs only down the ranks, so no two cells can choose each other.
        bool ahead = imageLoad(outlet, next).r != 0 || rank_of(next, size) < rank_of(cell, size);
        bool eligible = there < here || (there == here && ahead);

        float slope = (here - there) / length_of(way);
        bool better = slope > steepest || (slope == steepest && rank_of(next, size) < rank_of(best, size));
        if (eligible && better) {
            best = next;
            steepest = slope;
        }
    }

    imageStore(receiver, cell, ivec4(index_of(best, size)));
}
