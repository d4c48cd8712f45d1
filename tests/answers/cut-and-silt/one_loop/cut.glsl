// Workgroups of 8x8; one loop finds the receiver and the donors, and a function books the cut.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rg32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D level;
layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform readonly image2D flow;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D work;
layout(rg32f) uniform writeonly image2D spill;
uniform float spacing;
uniform float soil_cut;
uniform float rock_cut;

#define AT(image, index) imageLoad(image, ivec2((index) % size.x, (index) / size.x))

float removed(float from, float amount) {
    precise float lowered = from - amount;
    precise float gone = from - lowered;
    return gone;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;
    int me = index_of(cell, size);
    float rock = AT(ground, me).x, soil = AT(ground, me).y, here = AT(level, me).r, hollow = AT(room, me).r;
    bool land = AT(kind, me).r == LAND;
    float drop = 0.0, run = spacing, lowest_donor = uintBitsToFloat(0x7f800000u);
    for (int way = 0; way < 8; way++) {
        if (!has_neighbour(cell, way, size)) continue;
        int near = index_of(neighbour_of(cell, way, size), size);
        if (AT(receiver, near).r == me) lowest_donor = min(lowest_donor, AT(level, near).r);
        if (AT(receiver, me).r == near && land && hollow == 0.0) drop = here - AT(level, near).r, run *= length_of(way);
    }
    float power = drop / run * pow(AT(flow, me).r, 0.5), want = soil_cut * power;
    float loose = min(soil, min(want, drop / 4.0));
    float hard = removed(rock, want <= soil ? 0.0 : min(drop / 4.0 - loose, (1.0 - soil / want) * power * rock_cut));
    float space = !land ? 0.0 : 0.25 * (hollow > 0.0 ? hollow : min(lowest_donor - here, max(0.2 - power, 0.0)));
    imageStore(work, cell, vec4(loose, hard, space, 0.0));
    imageStore(spill, cell, vec4(0.0, loose - space + hard, 0.0, 0.0));
}
