// Shower: the viewer's brush. Rain that is deepest at (x, y) and fades to nothing at the radius.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D water;
layout(r32f) uniform writeonly image2D next_water;

uniform float x;
uniform float y;
uniform float radius;
uniform float depth;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(water))) return;

    vec2 offset = (vec2(cell) - vec2(x, y)) / radius;
    float fallen = depth * max(1.0 - dot(offset, offset), 0.0);
    imageStore(next_water, cell, vec4(imageLoad(water, cell).r + fallen));
}
