// Wear: what each hex of land gains and gives up, and how high its receiver may be filled.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;  // Rock that the river is carrying through this hex.
layout(r32f) uniform readonly image2D uplift;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D area;  // How many hexes drain through this one.
layout(rgba32f) uniform writeonly image2D work;  // (lift, cut, surf, ceiling)
layout(r32f) uniform writeonly image2D carried;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float here = imageLoad(height, cell).r;
    int to = imageLoad(receiver, cell).r;
    float ceiling = here;
    float sea_sides = 0.0;
    for (int way = 0; way < 6; way++) {
        ivec2 next = hex_next(cell, way, size);
        float there = imageLoad(height, next).r;
        sea_sides += float(there <= 0.0);
        if (index_of(next, size) != to) ceiling = min(ceiling, there);
    }

    float lift = 0.02 * max(imageLoad(uplift, cell).r, 0.0);
    // A river falls to the sea's surface, not to its bed.
    float below = max(imageLoad(height, cell_at(to, size)).r, 0.0);
    float cut = max(here - below, 0.0) * min(0.02 * sqrt(float(imageLoad(area, cell).r)), 1.0);
    float surf = min(0.0005 * sea_sides, here - cut + 0.001);

    bool land = here > 0.0;
    imageStore(work, cell, vec4(land ? vec3(lift, cut, surf) : vec3(0.0), ceiling));
    imageStore(carried, cell, vec4(land ? imageLoad(load, cell).r + cut : 0.0));
}
