// Breeze: carries the air and what it has picked up, as sea-heat carries heat, then lets it take on the ground below.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D air;
layout(rgba32f) uniform readonly image2D faces;
layout(rgba32f) uniform readonly image2D source;
layout(rgba32f) uniform writeonly image2D next_air;

uniform float mixing;
uniform float time;

const float RELAX_AT_SEA = 0.15;
const float RELAX_ON_LAND = 0.025;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(air);
    if (outside(cell, size)) return;

    vec4 own = imageLoad(faces, cell);
    vec3 held = imageLoad(air, cell).xyz;
    vec3 carried = held;
    for (int way = 0; way < 6; way++) {
        ivec2 next = hex_next(cell, way, size);
        vec3 there = imageLoad(air, next).xyz;
        float flow = way < 3 ? own[way % 3] : has_hex(cell, way, size) ? -imageLoad(faces, next)[way % 3] : 0.0;
        carried -= flow * (flow > 0.0 ? held : there) + mixing * (held - there);
    }
    float relax = time * (own.w > 0.0 ? RELAX_AT_SEA : RELAX_ON_LAND);
    imageStore(next_air, cell, vec4(mix(carried, imageLoad(source, cell).xyz, relax), 0.0));
}
