// Sea faces: the flow through a face is the difference between its two corners, so the six add up to nothing.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D values;
layout(r32f) uniform readonly image2D apart;
layout(r32f) uniform readonly image2D height;
layout(rgba32f) uniform writeonly image2D faces;  // (east, north-east, north-west, 1 at sea)

uniform float zoom;

const float STRENGTH = 2.5;
const float SHELF = 4.0;

float stream_at(ivec2 cell) {
    return STRENGTH * zoom * imageLoad(values, cell).r * (1.0 - exp(-max(imageLoad(apart, cell).r - 1.0 / zoom, 0.0) / SHELF));
}

bool is_sea(ivec2 cell) { return imageLoad(height, cell).r <= 0.0; }

// Between this way and the next one anticlockwise.
float corner(ivec2 cell, int way, ivec2 size) {
    ivec2 one = hex_next(cell, way, size);
    ivec2 other = hex_next(cell, (way + 1) % 6, size);
    bool wet = one != cell && other != cell && is_sea(cell) && is_sea(one) && is_sea(other);
    return wet ? (stream_at(cell) + stream_at(one) + stream_at(other)) / 3.0 : 0.0;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(values);
    if (outside(cell, size)) return;

    vec4 corners = vec4(corner(cell, 5, size), corner(cell, 0, size), corner(cell, 1, size), corner(cell, 2, size));
    imageStore(faces, cell, vec4(corners.xyz - corners.yzw, is_sea(cell)));
}
