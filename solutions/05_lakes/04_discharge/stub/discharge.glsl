// Discharge. The brief is README.md, beside this file, or `erosion show discharge`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D donors;  // Bit k is set if the neighbour in way k drains here.
layout(r32i) uniform readonly iimage2D link;  // DONE, WAIT, or the index of a cell upstream.
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform writeonly iimage2D next_link;
layout(rgba32f) uniform writeonly image2D next_total;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;

    int to = imageLoad(link, cell).r;
    vec4 sum = imageLoad(total, cell);

    // TODO: if this cell is waiting, try to rake. If it is linked, try to compress.

    imageStore(next_link, cell, ivec4(to));
    imageStore(next_total, cell, sum);
}
