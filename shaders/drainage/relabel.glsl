// Relabel: a pit that has just been given a way out points straight across its pass.
// No ground between a pit and its basin's lowest pass is higher than the pass, so that is the highest on the way.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D label;
layout(r32f) uniform readonly image2D highest;
layout(r32i) uniform readonly iimage2D receiver;
layout(rg32ui) uniform readonly uimage2D lowest;
layout(r32f) uniform readonly image2D height;
layout(r32i) uniform writeonly iimage2D next_label;
layout(r32f) uniform writeonly image2D next_highest;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(label);
    if (outside(cell, size)) return;

    int index = index_of(cell, size);
    int to = imageLoad(label, cell).r;
    float top = imageLoad(highest, cell).r;
    if (to == index && imageLoad(receiver, cell).r != index) {
        ivec2 ends = ends_of(imageLoad(lowest, cell).xy, size);
        ivec2 first = cell_at(ends.x, size);
        to = imageLoad(label, first).r == index ? ends.y : ends.x;
        top = max(imageLoad(height, first).r, imageLoad(height, cell_at(ends.y, size)).r);
    }
    imageStore(next_label, cell, ivec4(to));
    imageStore(next_highest, cell, vec4(top));
}
