// Gauge: the latest round's rain, in mm a month.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D vapour;
layout(r32f) uniform writeonly image2D values;

uniform float time;

const float MILLIMETRES = 8000.0;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(vapour))) return;

    imageStore(values, cell, vec4(MILLIMETRES * imageLoad(vapour, cell).w / time));
}
