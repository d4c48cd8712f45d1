// Workgroups of 64x1; a missing neighbour is the cell itself, and masks hide unwanted keys.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D label;
layout(r32i) uniform readonly iimage2D outlet;
layout(rg32ui) uniform writeonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    int basin = imageLoad(label, cell).r, open = imageLoad(outlet, cell_at(basin, size)).r;
    uvec2 least = NO_PASS;
    for (int way = 0; way < 8; way++) {
        ivec2 next = cell + int(has_neighbour(cell, way, size)) * step_of(way);
        uint hide = uint(-(open | int(imageLoad(label, next).r == basin)));
        least = lower_of(least, hide | key_of(max(imageLoad(height, cell), imageLoad(height, next)).r, cell, way, size));
    }
    imageStore(lowest, cell, uvec4(least, least));
    imageStore(link, cell, ivec4(WAIT + open * (DONE - WAIT)));
}
