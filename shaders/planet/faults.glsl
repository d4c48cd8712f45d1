// Faults: hexes that touch another plate, and how fast the two are closing.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "globe.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D plate;
layout(rgba32f) uniform readonly image2D plates;
layout(r32i) uniform writeonly iimage2D nearest;
layout(r32f) uniform writeonly image2D closing;
layout(r32f) uniform writeonly image2D fault;  // 0 none, 1 convergent, 2 divergent, 3 transform.

const float GLANCING = 0.35;

vec3 difference(int one, int other, int row) {
    return imageLoad(plates, ivec2(one, row)).xyz - imageLoad(plates, ivec2(other, row)).xyz;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(plate);
    if (outside(cell, size)) return;

    int own = imageLoad(plate, cell).r;
    vec3 sums = vec3(0.0);  // Of closing speeds, of whole speeds, and of sides.
    for (int way = 0; way < 6; way++) {
        int other = imageLoad(plate, hex_next(cell, way, size)).r;
        vec3 motion = cross(difference(own, other, 1), on_sphere(cell, size));
        if (other != own) sums += vec3(dot(motion, normalize(difference(other, own, 0))), length(motion), 1.0);
    }
    imageStore(nearest, cell, ivec4(sums.z > 0.0 ? index_of(cell, size) : -1));
    imageStore(closing, cell, vec4(sums.x / max(sums.z, 1.0)));
    imageStore(fault, cell, vec4(sums.z == 0.0 ? 0.0 : abs(sums.x) < GLANCING * sums.y ? 3.0 : sums.x > 0.0 ? 1.0 : 2.0));
}
