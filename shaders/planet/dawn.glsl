// Dawn: the air starts half saturated at sea, and dry on land.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D clouds;
layout(rgba32f) uniform readonly image2D faces;
layout(rgba32f) uniform writeonly image2D vapour;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(clouds))) return;

    imageStore(vapour, cell, vec4(imageLoad(clouds, cell).y * imageLoad(faces, cell).w / 2.0, 0.0, 0.0, 0.0));
}
