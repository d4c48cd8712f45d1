// Rain: one round in which the wind carries vapour, some of it falls, and more rises.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D vapour;  // (vapour, all that has fallen, all that has risen, what fell in the last round)
layout(rgba32f) uniform readonly image2D faces;  // The flow out (east, north-east, north-west), and 1 at sea or 0 on land.
layout(rg32f) uniform readonly image2D clouds;  // (the share that falls in a round, what the air can hold)
layout(rgba32f) uniform writeonly image2D next_vapour;

uniform float mixing;
uniform float drying;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(vapour);
    if (outside(cell, size)) return;

    vec4 held = imageLoad(vapour, cell);
    vec4 own = imageLoad(faces, cell);
    float carried = held.x;
    for (int way = 0; way < 6; way++) {
        ivec2 next = hex_next(cell, way, size);
        float there = imageLoad(vapour, next).x;
        float flow = way < 3 ? own[way % 3] : -imageLoad(faces, next)[way % 3];
        float crossing = flow * (flow > 0.0 ? held.x : there) + mixing * (held.x - there);
        carried -= has_hex(cell, way, size) ? crossing : 0.0;
    }

    vec2 sky = imageLoad(clouds, cell).xy;
    float falls = sky.x * carried;
    // Plants breathe most of the rain back out, which is how any reaches the middle of a continent.
    float rises = own.w > 0.0 ? drying * max(sky.y - carried, 0.0) : 0.7 * falls;

    imageStore(next_vapour, cell, vec4(carried + rises - falls, held.y + falls, held.z + rises, falls));
}
