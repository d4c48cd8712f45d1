// Outflow: the share of what a hex holds that its faces would carry off in a round.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D faces;
layout(r32f) uniform writeonly image2D values;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(faces);
    if (outside(cell, size)) return;

    float total = dot(max(imageLoad(faces, cell).xyz, 0.0), vec3(1.0));
    for (int way = 3; way < 6; way++) {
        if (has_hex(cell, way, size)) total += max(-imageLoad(faces, hex_next(cell, way, size))[way - 3], 0.0);
    }
    imageStore(values, cell, vec4(total));
}
