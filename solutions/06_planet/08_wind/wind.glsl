// Wind: air runs down the pressure gradient, is swung aside by the planet's spin, and turns away from mountains.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D push;  // The pressure's gradient: (east, north)
layout(rg32f) uniform readonly image2D slope;  // The land's, in km a hex.
layout(r32f) uniform writeonly image2D east;
layout(r32f) uniform writeonly image2D north;

uniform float zoom;  // The map's width over 256.

vec2 clockwise(vec2 arrow, float angle) {
    return cos(angle) * arrow + sin(angle) * vec2(arrow.y, -arrow.x);
}

// An S-shaped curve: 1 degree for the least rise, 45 for 2,500 feet, and 89 for 5,000.
float deflection(float feet) {
    return radians(90.0) / (1.0 + 89.0 * exp(-2.0 * log(89.0) * feet / 5000.0));
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(push);
    if (outside(cell, size)) return;

    vec2 force = -zoom * imageLoad(push, cell).xy;
    vec2 uphill = zoom * imageLoad(slope, cell).xy;

    float strength = length(force);
    // normalize() of nothing is NaN, and one NaN would spread over the whole planet.
    vec2 heading = strength > 0.0 ? force / strength : vec2(0.0);
    heading = clockwise(heading, radians(82.0) * tanh(latitude_of(cell, size) / 9.0));

    float climb = dot(uphill, heading);
    float left = dot(uphill, vec2(-heading.y, heading.x));
    // atan is undefined at (0, 0). It gives the turn at which the wind would follow the contour.
    float turn = climb > 0.0 ? min(deflection(3280.84 * climb), atan(climb, abs(left))) : 0.0;
    vec2 blowing = 0.42 * tanh(strength / 0.05) * clockwise(heading, left >= 0.0 ? turn : -turn);

    imageStore(east, cell, vec4(blowing.x));
    imageStore(north, cell, vec4(blowing.y));
}
