// Air faces: the flow through a face comes from the wind on both sides of it.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D east;
layout(r32f) uniform readonly image2D north;
layout(r32f) uniform readonly image2D height;
layout(rgba32f) uniform writeonly image2D faces;  // (east, north-east, north-west, 1 at sea)

vec2 wind_at(ivec2 cell) { return vec2(imageLoad(east, cell).r, imageLoad(north, cell).r); }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(east);
    if (outside(cell, size)) return;

    vec4 flow = vec4(0.0, 0.0, 0.0, imageLoad(height, cell).r <= 0.0);
    for (int way = 0; way < 3; way++) {
        if (has_hex(cell, way, size)) flow[way] = dot(wind_at(cell) + wind_at(hex_next(cell, way, size)), DIRECTIONS[way]) / 3.0;
    }
    imageStore(faces, cell, flow);
}
