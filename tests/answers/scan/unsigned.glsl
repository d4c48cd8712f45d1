// Unsigned indices, a macro and a store on each path, in 64x1 groups.
#version 430

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_counts;
uniform int stride;

#define AT(i) imageLoad(counts, ivec2((i) % size.x, (i) / size.x)).x

void main() {
    uvec2 p = gl_WorkGroupID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy, size = uvec2(imageSize(counts));
    if (p.x >= size.x || p.y >= size.y) return;
    uint i = p.x + size.x * p.y;
    if (i < uint(stride)) imageStore(next_counts, ivec2(p), ivec4(AT(i)));
    else imageStore(next_counts, ivec2(p), ivec4(AT(i - uint(stride)) + AT(i)));
}
