// Clouds: air rises at the equator and in the storm belts, east of a low, over warm currents and up mountains.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "blog.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D east;
layout(r32f) uniform readonly image2D north;
layout(rg32f) uniform readonly image2D slope;
layout(rg32f) uniform readonly image2D push;
layout(rgba32f) uniform readonly image2D air;
layout(rgba32f) uniform readonly image2D heat;
layout(r32f) uniform readonly image2D ice;
layout(rg32f) uniform writeonly image2D clouds;  // (the share of the vapour that falls in a round, what the air over the sea can hold)

uniform int season;
uniform int blog;
uniform float zoom;
uniform float time;

const float BANDS = 0.022;
const float MOUNTAINS = 0.25;
const float HEAVIEST = 0.5;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(east);
    if (outside(cell, size)) return;

    float latitude = latitude_of(cell, size);
    float tropics = bell(latitude - 5.5 * float(season), 12.0) + bell(latitude, 7.0);
    float storms = bell(min(abs(latitude - 8.0 * float(season)) - 46.0, 0.0), 9.0);
    float band = blog != 0 ? blog_rain(latitude, season) : 0.08 + tropics + 0.45 * storms;
    vec4 parcel = imageLoad(air, cell);
    float rising = max(band + 20.0 * zoom * imageLoad(push, cell).x + 0.5 * clamp(parcel.z / parcel.x / 2.0, 0.0, 1.0), 0.02);
    float climbing = zoom * max(dot(vec2(imageLoad(east, cell).r, imageLoad(north, cell).r), imageLoad(slope, cell).xy), 0.0);
    float saturation = exp(0.04 * (imageLoad(heat, cell)[season + 1] - 28.0)) * (1.0 - 0.4 * imageLoad(ice, cell).r);
    imageStore(clouds, cell, vec4(time * min(BANDS * rising + MOUNTAINS * climbing, HEAVIEST), saturation, 0.0, 0.0));
}
