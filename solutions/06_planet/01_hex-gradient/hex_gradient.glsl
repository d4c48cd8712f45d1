// Hex gradient: which way a field rises, and how steeply, from its six neighbours.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D values;
layout(rg32f) uniform writeonly image2D gradient;  // (towards the east, towards the north)

// From an even row, anticlockwise from east. From an odd row, the steps up and down land one column further east.
const ivec2 STEPS[6] = ivec2[](ivec2(1, 0), ivec2(0, -1), ivec2(-1, -1), ivec2(-1, 0), ivec2(-1, 1), ivec2(0, 1));
const float RISE = 0.8660254;
const vec2 UNITS[6] = vec2[](
    vec2(1.0, 0.0), vec2(0.5, RISE), vec2(-0.5, RISE), vec2(-1.0, 0.0), vec2(-0.5, -RISE), vec2(0.5, -RISE)
);

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(values);
    if (outside(cell, size)) return;

    vec2 total = vec2(0.0);
    float here = imageLoad(values, cell).r;
    for (int way = 0; way < 6; way++) {
        ivec2 next = cell + STEPS[way];
        next.x += STEPS[way].y != 0 ? cell.y & 1 : 0;
        next.x = (next.x + size.x) % size.x;
        // A neighbour that is missing counts as level with this hex, and so adds nothing.
        if (next.y >= 0 && next.y < size.y) total += (imageLoad(values, next).r - here) * UNITS[way];
    }

    imageStore(gradient, cell, vec4(total / 3.0, 0.0, 0.0));
}
