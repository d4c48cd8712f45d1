// Workgroups of 3x5; the seep is split into cases, and the gain is summed in another order.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(rg32f) uniform readonly image2D shed;
layout(r32i) uniform readonly iimage2D exit;
layout(rgba32f) uniform readonly image2D total;
layout(rg32f) uniform writeonly image2D spill;
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(shed);
    if (outside(cell, size)) return;
    vec2 rule = vec2(0.0, imageLoad(shed, cell).x);
    if (cell_at(imageLoad(exit, cell).r, size) == cell) {
        float capacity = imageLoad(total, cell).x, volume = imageLoad(total, cell).y;
        if (volume >= capacity) rule.x = capacity / 100.0;
        else if (volume > 0.9 * capacity) rule.x = (volume - 0.9 * capacity) / 10.0;
        rule.y = rule.y + volume - capacity;
    }
    imageStore(spill, cell, rule.xyxy);
    imageStore(link, cell, ivec4(WAIT));
}
