// Reserve: patches of noise, on land that has one of the climates and enough drainage.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D koppen;
layout(r32i) uniform readonly iimage2D area;
layout(r32f) uniform readonly image2D noise;
layout(r32f) uniform writeonly image2D density;

uniform int climates;  // A bit for each Koppen class.
uniform float least;
uniform float cut;

const float FADE = 0.4;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(koppen))) return;

    int here = imageLoad(koppen, cell).r;
    bool habitat = here >= 0 && (climates >> here & 1) == 1 && float(imageLoad(area, cell).r) >= least;
    imageStore(density, cell, vec4(habitat ? clamp((imageLoad(noise, cell).r - cut) / FADE, 0.0, 1.0) : 0.0));
}
