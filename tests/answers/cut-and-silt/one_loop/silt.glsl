// Workgroups of 8x8; fills the space a donor at a time, and adds before it cuts.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rg32f) uniform readonly image2D ground;
layout(rgba32f) uniform readonly image2D work;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform readonly iimage2D donors;
layout(rg32f) uniform writeonly image2D next_ground;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;
    vec3 cuts = imageLoad(work, cell).xyz;
    float deposit = min(cuts.z, cuts.x + cuts.y);
    for (int way = 0; way < 8; way++)
        if ((imageLoad(donors, cell).r & 1 << way) != 0)
            deposit = min(cuts.z, deposit + imageLoad(spill, neighbour_of(cell, way, size)).x);
    vec2 layers = imageLoad(ground, cell).xy;
    imageStore(next_ground, cell, vec4(layers.x - cuts.y, layers.y + deposit - cuts.x, 0.0, 0.0));
}
