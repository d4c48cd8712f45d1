// Blur: the mean along one line of hexes. Three of these, one for each axis, make a round blur.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D values;
layout(r32f) uniform writeonly image2D next_values;

uniform int radius;
uniform int axis;  // 0 west to east, 1 north-west to south-east, 2 north-east to south-west.

// A row past a pole is reflected back onto the map, so a line loses nothing at its ends.
int mirrored(int row, int rows) {
    return row < 0 ? -1 - row : row >= rows ? 2 * rows - 1 - row : row;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(values);
    if (outside(cell, size)) return;

    int way = axis == 0 ? 0 : axis == 1 ? 5 : 4;
    float total = 0.0;
    for (int i = -radius; i <= radius; i++) {
        // On a slanted line, a step is a row, so mirroring the row keeps the hex on its own line.
        int steps = axis == 0 ? i : mirrored(cell.y + i, size.y) - cell.y;
        total += imageLoad(values, hex_away(cell, way, steps, size)).r;
    }

    imageStore(next_values, cell, vec4(total / float(2 * radius + 1)));
}
