// A running mean, with the mirror as a triangle wave; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f) uniform readonly image2D values;
layout(r32f) uniform writeonly image2D next_values;
uniform int radius;
uniform int axis;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(values);
    if (any(greaterThanEqual(c, size))) return;
    const int WAYS[3] = int[](0, 5, 4);
    float mean = 0.0;
    for (int n = 0; n <= 2 * radius; n++) {
        int row = (c.y + n - radius + 2 * size.y) % (2 * size.y);
        int steps = axis == 0 ? n - radius : min(row, 2 * size.y - 1 - row) - c.y;
        mean += (imageLoad(values, hex_away(c, WAYS[axis], steps, size)).r - mean) / float(n + 1);
    }
    imageStore(next_values, c, vec4(mean));
}
