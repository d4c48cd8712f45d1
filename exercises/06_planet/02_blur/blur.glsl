// Blur. The brief is README.md, beside this file, or `erosion show blur`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D values;
layout(r32f) uniform writeonly image2D next_values;

uniform int radius;
uniform int axis;  // 0 west to east, 1 north-west to south-east, 2 north-east to south-west.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(values);
    if (outside(cell, size)) return;

    // TODO: average the 2 * radius + 1 hexes along this axis.
    float total = imageLoad(values, cell).r;

    imageStore(next_values, cell, vec4(total));
}
