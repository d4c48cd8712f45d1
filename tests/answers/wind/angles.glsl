// Keeps the heading as an angle, and makes a vector only at the end; 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 3, local_size_y = 5) in;
layout(rg32f) uniform readonly image2D push;
layout(rg32f) uniform readonly image2D slope;
layout(r32f) uniform writeonly image2D east;
layout(r32f) uniform writeonly image2D north;
uniform float zoom;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(push);
    if (any(greaterThanEqual(c, size))) return;
    vec2 force = -zoom * imageLoad(push, c).xy, uphill = zoom * imageLoad(slope, c).xy;
    float angle = force == vec2(0.0) ? 0.0 : atan(force.y, force.x);
    angle -= radians(82.0 * tanh(latitude_of(c, size) / 9.0));
    float climb = uphill.x * cos(angle) + uphill.y * sin(angle), left = uphill.y * cos(angle) - uphill.x * sin(angle);
    if (climb > 0.0) {
        float turn = min(radians(90.0 / (1.0 + pow(89.0, 1.0 - 3280.84 * climb / 2500.0))), atan(climb, abs(left)));
        angle += left < 0.0 ? turn : -turn;
    }
    float speed = 0.42 * tanh(min(20.0 * length(force), 20.0));
    imageStore(east, c, vec4(speed * cos(angle)));
    imageStore(north, c, vec4(speed * sin(angle)));
}
