// Paint. The brief is README.md, beside this file, or `erosion show river`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D lit;
layout(rgba32f) uniform writeonly image2D colour;

uniform float low;
uniform float high;
uniform float puddle;

const vec3 GRASS = vec3(0.30, 0.48, 0.20);
const vec3 STONE = vec3(0.78, 0.68, 0.56);
const vec3 RIVER = vec3(0.10, 0.35, 0.80);

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // TODO: colour the ground by its altitude, light it, and blend in the water.
    vec3 paint = GRASS;

    imageStore(colour, cell, vec4(paint, 1.0));
}
