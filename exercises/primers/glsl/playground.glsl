// A shader to play with. Run it with `erosion try glsl`; nothing here is marked.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "print.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform writeonly image2D result;

uniform float gain;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    // Try deleting this guard.
    if (cell.x >= size.x || cell.y >= size.y) return;

    float here = imageLoad(height, cell).r;

    print(cell);
    print(size);
    print(here);
    print(1 / 2);
    print(1.0 / 2.0);

    // Try cell.x in place of gain * here. Then cell.y. Then here ** 2, to meet a compile error.
    imageStore(result, cell, vec4(gain * here));
}
