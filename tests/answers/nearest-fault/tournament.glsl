// No loop: a tree of pairwise choices, with negative strides for three ways; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32i) uniform readonly iimage2D nearest;
layout(r32i) uniform writeonly iimage2D next_nearest;
uniform int stride;

ivec2 c, size;

int ask(int way, int steps) {
    ivec2 at = hex_away(c, way, steps, size);
    return imageLoad(nearest, on_map(at, size) ? at : c).r;
}

int nearer(int a, int b) {
    if (min(a, b) < 0) return max(a, b);
    int lead = separation(cell_at(a, size), c, size) - separation(cell_at(b, size), c, size);
    return lead == 0 ? min(a, b) : lead < 0 ? a : b;
}

#define LINE(way) nearer(ask(way, stride), ask(way, -stride))

void main() {
    c = ivec2(gl_GlobalInvocationID.xy);
    size = imageSize(nearest);
    if (!outside(c, size)) imageStore(next_nearest, c, ivec4(nearer(nearer(LINE(0), LINE(1)), nearer(LINE(2), ask(0, 0)))));
}
