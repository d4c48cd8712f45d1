// Sea heat: one round in which currents carry heat across the faces between hexes, and the sun restores it.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D heat;  // (January, equinox, July, all that the sun has added)
layout(rgba32f) uniform readonly image2D faces;  // The flow out (east, north-east, north-west), and 1 at sea or 0 on land.
layout(rgba32f) uniform readonly image2D balance;  // The temperatures that still water would have.
layout(rgba32f) uniform writeonly image2D next_heat;

uniform float mixing;
uniform float relax;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(heat);
    if (outside(cell, size)) return;

    vec4 held = imageLoad(heat, cell);
    vec4 own = imageLoad(faces, cell);
    vec3 leaving = vec3(0.0);
    for (int way = 0; way < 6; way++) {
        ivec2 next = hex_next(cell, way, size);
        vec4 theirs = imageLoad(faces, next);
        vec3 there = imageLoad(heat, next).xyz;
        // Each face is stored once, so what leaves one hex is exactly what enters the other.
        float flow = way < 3 ? own[way % 3] : -theirs[way % 3];
        vec3 upwind = flow > 0.0 ? held.xyz : there;
        vec3 crossing = flow * upwind + mixing * own.w * theirs.w * (held.xyz - there);
        leaving += has_hex(cell, way, size) ? crossing : vec3(0.0);
    }
    vec3 source = own.w * relax * (imageLoad(balance, cell).xyz - held.xyz);

    imageStore(next_heat, cell, vec4(held.xyz - leaving + source, held.w + dot(source, vec3(1.0))));
}
