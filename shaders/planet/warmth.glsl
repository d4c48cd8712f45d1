// Warmth: the air at sea level is mild where it has come from open sea, and extreme inland.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "blog.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D air;
layout(r32f) uniform readonly image2D icy;
layout(r32f) uniform writeonly image2D values;

uniform int season;
uniform int blog;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(air);
    if (outside(cell, size)) return;

    float north = latitude_of(cell, size);
    float summer = summer_at(north, season);
    float polar = abs(north) / 90.0;
    vec4 parcel = imageLoad(air, cell);
    float maritime = parcel.y / parcel.x;
    float anomaly = parcel.z / parcel.x;

    float coastal = 28.0 - mix(55.0, 32.0, summer) * polar * polar;
    float off_tropic = (abs(north) - 23.0) / 67.0;
    float inland = mix(28.0 - 88.0 * pow(polar, 1.7), 32.0 - 42.0 * off_tropic * off_tropic, summer);
    float ours = mix(inland, coastal, maritime * maritime * (1.0 - imageLoad(icy, cell).r / 2.0)) + anomaly;
    int category = maritime < 0.2 ? 4 : maritime < 0.45 ? 3 : anomaly > 1.0 ? 1 : anomaly < -1.0 ? 2 : 0;
    imageStore(values, cell, vec4(blog != 0 ? blog_air(north, summer, category) : ours));
}
