// A macro and 3x5 groups; nets the two gifts across each face before adding any up.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D film;
layout(rgba32f) uniform readonly image2D gifts;
layout(r32f) uniform writeonly image2D next_film;

#define FROM(i) (on_map(p - NEIGHBOURS[i], size) ? imageLoad(gifts, p - NEIGHBOURS[i])[i] : 0.0)

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (outside(p, size)) return;
    vec4 net = vec4(FROM(0), FROM(1), FROM(2), FROM(3)) - imageLoad(gifts, p).yxwz;
    imageStore(next_film, p, imageLoad(film, p) + ((net.x + net.y) + (net.z + net.w)));
}
