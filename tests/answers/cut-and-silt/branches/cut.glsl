// Workgroups of 3x5; one branch for each sort of cell, and a 3x3 window for the donors.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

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

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;
    vec2 layers = imageLoad(ground, cell).xy;
    float here = imageLoad(level, cell).r;
    vec4 result = vec4(0.0);
    if (imageLoad(kind, cell).r == LAND && imageLoad(room, cell).r > 0.0) {
        result.z = 0.25 * imageLoad(room, cell).r;
    } else if (imageLoad(kind, cell).r == LAND) {
        ivec2 next = cell_at(imageLoad(receiver, cell).r, size);
        float drop = here - imageLoad(level, next).r;
        float slope = drop / spacing / (next.x != cell.x && next.y != cell.y ? sqrt(2.0) : 1.0);
        float power = slope * sqrt(imageLoad(flow, cell).r), want = power * soil_cut;
        result.x = min(min(want, layers.y), 0.25 * drop);
        if (want > layers.y) {
            float asked = min(rock_cut * power * (want - layers.y) / want, 0.25 * drop - result.x);
            precise float lowered = layers.x - asked;
            precise float booked = layers.x - lowered;
            result.y = booked;
        }
        result.z = max(0.05 - 0.25 * power, 0.0);
        for (int i = 0; i < 9; i++) {
            ivec2 near = cell + ivec2(i % 3, i / 3) - 1;
            if (i != 4 && on_map(near, size) && imageLoad(receiver, near).r == index_of(cell, size))
                result.z = min(result.z, 0.25 * (imageLoad(level, near).r - here));
        }
    }
    imageStore(work, cell, result);
    imageStore(spill, cell, vec4(0.0, result.x + result.y - result.z, 0.0, 0.0));
}
