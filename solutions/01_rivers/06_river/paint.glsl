// Paint: grass gives way to stone with altitude, the light shades both, and deep water hides them.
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
    if (outside(cell, imageSize(height))) return;

    // Erosion moves the ground past low and high, and mix() does not stop at its ends.
    float fraction = (imageLoad(height, cell).r - low) / (high - low);
    float altitude = clamp(fraction, 0.0, 1.0);
    float light = 0.3 + imageLoad(lit, cell).r;
    vec3 ground = mix(GRASS, STONE, altitude) * light;

    // A trunk river is a hundred times deeper than a brook, so count in doublings.
    float doublings = log2(1.0 + imageLoad(water, cell).r / puddle);
    float wet = clamp(doublings - 1.0, 0.0, 1.0);

    imageStore(colour, cell, vec4(mix(ground, RIVER, wet), 1.0));
}
