// Months: twelve values from the two solstices, and perhaps the equinox.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D january;
layout(r32f) uniform readonly image2D equinox;
layout(r32f) uniform readonly image2D july;
layout(rgba32f) uniform writeonly image2D first;
layout(rgba32f) uniform writeonly image2D second;
layout(rgba32f) uniform writeonly image2D third;

uniform int through;

// How far each of the first six months is towards July. The next six are the opposite.
const vec4 EARLY = vec4(-1.0, -0.8660254, -0.5, 0.0);
const vec2 LATE = vec2(0.5, 0.8660254);

vec4 between(vec3 year, vec4 season) {
    return year.y + max(-season, 0.0) * (year.x - year.y) + max(season, 0.0) * (year.z - year.y);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(january))) return;

    vec3 year = vec3(imageLoad(january, cell).r, imageLoad(equinox, cell).r, imageLoad(july, cell).r);
    if (through == 0) year.y = (year.x + year.z) / 2.0;
    imageStore(first, cell, between(year, EARLY));
    imageStore(second, cell, between(year, vec4(LATE, -EARLY.xy)));
    imageStore(third, cell, between(year, -vec4(EARLY.zw, LATE)));
}
