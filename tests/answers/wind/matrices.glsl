// Rotation matrices, a floor under the strength, and the logistic as a tanh; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(rg32f) uniform readonly image2D push;
layout(rg32f) uniform readonly image2D slope;
layout(r32f) uniform writeonly image2D east;
layout(r32f) uniform writeonly image2D north;
uniform float zoom;

mat2 clockwise(float a) {
    return mat2(cos(a), -sin(a), sin(a), cos(a));
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(push);
    if (any(greaterThanEqual(c, size))) return;
    vec2 force = -zoom * imageLoad(push, c).xy, uphill = zoom * imageLoad(slope, c).xy;
    float strength = length(force);
    vec2 heading = clockwise(radians(82.0) * tanh(latitude_of(c, size) / 9.0)) * force / max(strength, 1e-20);
    vec2 local = uphill * mat2(heading, -heading.y, heading.x);
    float most = radians(45.0) * (1.0 + tanh(clamp(log(89.0) * (local.x * 0.656168 - 0.5), -20.0, 20.0)));
    float turn = local.x > 0.0 ? min(most, atan(local.x, abs(local.y))) : 0.0;
    vec2 wind = clockwise(local.y >= 0.0 ? turn : -turn) * heading * (0.42 * tanh(min(strength / 0.05, 20.0)));
    imageStore(east, c, wind.xxxx);
    imageStore(north, c, wind.yyyy);
}
