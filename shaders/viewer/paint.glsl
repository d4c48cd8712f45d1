// Paint: the lit landscape as seen from above, which the mesh then wears. Alpha is how much of it is water.
// Colours are mixed in linear light, and stored as their square roots.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "scene.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D land;
uniform sampler2D light;
uniform sampler2D grain;
layout(rgba8) uniform writeonly image2D skin;

uniform float peak;      // The height of the highest ground.
uniform float steepen;   // Makes a low map's slopes show as well as a tall one's.
uniform bool bare;       // Only the shading, for a lens to colour.

const vec3 MEADOW = vec3(0.20, 0.31, 0.065);
const vec3 FOREST = vec3(0.040, 0.125, 0.040);
const vec3 HEATH = vec3(0.36, 0.30, 0.12);
const vec3 ROCK = vec3(0.30, 0.255, 0.215);
const vec3 SNOW = vec3(0.86, 0.88, 0.92);
const vec3 GRAVEL = vec3(0.42, 0.37, 0.25);
const vec3 SHALLOWS = vec3(0.13, 0.40, 0.50);
const vec3 DEEPS = vec3(0.015, 0.13, 0.36);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(skin)))) return;
    vec2 spot = (vec2(texel) + 0.5) / vec2(imageSize(skin));

    // Four diagonal samples give the slope, and their mean rounds off the corners of the shoreline.
    vec2 offset = 0.4 / vec2(textureSize(land, 0));
    vec4 north_west = textureLod(land, spot - offset, 0.0);
    vec4 south_east = textureLod(land, spot + offset, 0.0);
    vec4 north_east = textureLod(land, spot + vec2(offset.x, -offset.y), 0.0);
    vec4 south_west = textureLod(land, spot - vec2(offset.x, -offset.y), 0.0);
    vec4 here = 0.25 * (north_west + south_east + north_east + south_west);
    vec2 across = vec2(south_east.x - north_west.x, north_east.x - south_west.x);
    vec2 slope = steepen * vec2(across.x + across.y, across.x - across.y) / (4.0 * offset * extent);

    vec3 around = textureLod(light, spot, 0.0).rgb;
    vec4 noise = textureLod(grain, spot * extent, 0.0) - 0.5;
    float altitude = here.x / peak + 0.25 * noise.x;
    float steep = length(slope);

    vec3 albedo = mix(MEADOW, HEATH, smoothstep(0.3, 0.7, altitude - 0.2 * around.b));
    float wooded = smoothstep(0.42, 0.62, 0.52 + 0.9 * noise.y + 0.3 * around.b - 0.5 * altitude + 0.25 * steep);
    albedo = mix(albedo, FOREST * (1.0 + 1.4 * noise.z), 0.85 * wooded * smoothstep(0.72, 0.55, altitude));
    albedo = mix(albedo, ROCK * (1.0 + 0.7 * noise.w), smoothstep(0.85, 1.25, steep + 0.6 * altitude - 0.15 + 0.4 * noise.w));
    albedo = mix(albedo, SNOW, smoothstep(0.80, 0.88, altitude - 0.12 * (steep - 0.5)));
    albedo = mix(albedo, GRAVEL, 0.55 * smoothstep(1.15, 1.5, here.y));

    vec3 normal = normalize(vec3(-slope + (bare ? vec2(0.0) : 0.3 * noise.zw), 1.0));
    float sun = max(dot(normal, SUN), 0.0) * around.r;
    vec3 colour = albedo * (vec3(1.45, 1.30, 1.02) * sun + vec3(0.40, 0.50, 0.68) * around.g);

    float wet = smoothstep(1.42, 1.72, here.y);
    vec3 water = mix(SHALLOWS, DEEPS, smoothstep(1.6, 5.0, here.y)) * (0.72 + 0.38 * around.r);
    colour = mix(colour, water, wet);
    vec4 painted = bare ? vec4(vec3(0.66 + 0.5 * max(dot(normal, SUN), 0.0)), 0.0) : vec4(sqrt(colour), wet);

    float mark = texelFetch(land, ivec2(spot * vec2(textureSize(land, 0))), 0).w;
    painted = mark == 2.0 ? vec4(0.36, 0.38, 0.41, 0.0) : mark < 0.0 && !bare ? vec4(1.0, 0.1, 0.7, 0.0) : painted;
    imageStore(skin, texel, painted);
}
