// Workgroups of 3x5; makes each key from the far side of the pass.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D label;
layout(r32i) uniform readonly iimage2D outlet;
layout(rg32ui) uniform writeonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D link;

const ivec2 STEPS[8] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    int basin = imageLoad(label, cell).r;
    bool open = imageLoad(outlet, cell_at(basin, size)).r == 1;
    uvec2 least = NO_PASS;
    for (int way = 7; way >= 0 && !open; way--) {
        ivec2 next = cell + STEPS[way];
        if (!on_map(next, size) || imageLoad(label, next).r == basin) continue;
        uvec2 key = key_of(max(imageLoad(height, next).r, imageLoad(height, cell).r), next, way ^ 1, size);
        if (key.x != least.x ? key.x < least.x : key.y < least.y) least = key;
    }
    imageStore(lowest, cell, least.xyxy);
    imageStore(link, cell, ivec4(open ? DONE : WAIT));
}
