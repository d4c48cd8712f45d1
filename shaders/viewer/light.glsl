// Light: (how much sun, how much sky, how near to water) for each spot. All three vary slowly over the map.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "scene.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D land;
layout(rgba8) uniform writeonly image2D light;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(light)))) return;
    vec2 spot = (vec2(texel) + 0.5) / vec2(imageSize(light));
    float here = textureLod(land, spot, 0.0).z;

    // The closer the horizon comes to the sun, the deeper the shadow: that is what makes it soft.
    float horizon = -1.0;
    float reach = 0.005;
    for (int i = 0; i < 10; i++) {
        float there = textureLod(land, spot + normalize(SUN.xy) * reach / extent, 0.0).z;
        horizon = max(horizon, (there - here) / reach);
        reach *= 1.5;
    }
    float sun = smoothstep(0.25, -0.2, horizon - SUN.z / length(SUN.xy));

    // Look around in a spiral: the more ground stands above this spot, the less sky it sees.
    float enclosed = 0.0;
    float damp = 0.0;
    for (int i = 0; i < 10; i++) {
        float angle = 2.4 * float(i / 2) + 3.1416 * float(i % 2);
        float radius = 0.008 + 0.008 * float(i / 2);
        vec4 there = textureLod(land, spot + vec2(cos(angle), sin(angle)) * radius / extent, 0.0);
        enclosed += clamp((there.z - here) / radius, -1.0, 1.0);
        damp += clamp(there.y - 0.7, 0.0, 1.5);
    }
    imageStore(light, texel, vec4(sun, 0.62 - 0.17 * enclosed, damp / 6.0, 1.0));
}
