// Sound. The brief is README.md, beside this file, or `erosion show lake-level`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D room;  // How far this cell's ground is below its lake's brim.
layout(r32i) uniform readonly iimage2D exit;  // The index of this cell's lake's exit.
layout(r32f) uniform readonly image2D drawdown;  // Meaningful only at an exit.
layout(rgba32f) uniform writeonly image2D total;  // (depth, 1 if wet, 0, 0)
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;

    // TODO: fetch the lake's drawdown from its exit, and work out this cell's depth.

    imageStore(total, cell, vec4(0.0));
    imageStore(link, cell, ivec4(WAIT));
}
