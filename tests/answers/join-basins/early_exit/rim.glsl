// Workgroups of 8x8; an open basin leaves early, and the maximum is taken of keys.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D label;
layout(r32i) uniform readonly iimage2D outlet;
layout(rg32ui) uniform writeonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D link;

#define KEY(at) key_of(imageLoad(height, at).r, cell, way, size)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    int basin = imageLoad(label, cell).r;
    if (imageLoad(outlet, cell_at(basin, size)).r != 0) {
        imageStore(lowest, cell, uvec4(NO_PASS, 0u, 0u));
        imageStore(link, cell, ivec4(DONE));
        return;
    }
    uvec2 least = NO_PASS;
    for (int way = 0; way < 8; way++) {
        ivec2 next = neighbour_of(cell, way, size);
        if (has_neighbour(cell, way, size) && imageLoad(label, next).r != basin)
            least = lower_of(max(KEY(cell), KEY(next)), least);
    }
    imageStore(lowest, cell, uvec4(least, 0u, 0u));
    imageStore(link, cell, ivec4(WAIT));
}
