// Settle: each hex takes in what its donors carry, keeps what their ceilings allow, and books what reaches the sea.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;
layout(rgba32f) uniform readonly image2D work;  // (lift, cut, surf, ceiling)
layout(r32f) uniform readonly image2D carried;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_load;
layout(rgba32f) uniform writeonly image2D amounts;  // (lift, surf, exported, 0), for the ledger.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float here = imageLoad(height, cell).r;
    float arriving = 0.0;
    float ceiling = 1e30;
    for (int way = 0; way < 6; way++) {
        ivec2 next = hex_next(cell, way, size);
        if (has_hex(cell, way, size) && imageLoad(receiver, next).r == index_of(cell, size)) {
            arriving += imageLoad(carried, next).r;
            ceiling = min(ceiling, imageLoad(work, next).w);
        }
    }
    bool land = here > 0.0;
    float deposit = land ? min(0.3 * arriving, max(ceiling - here, 0.0)) : 0.0;
    // A hex that the surf has just drowned still has its load, and that has now reached the sea too.
    float exported = land ? 0.0 : arriving + imageLoad(load, cell).r;

    vec4 own = imageLoad(work, cell);
    imageStore(next_height, cell, vec4(here + (own.x - own.y + deposit - own.z)));
    imageStore(next_load, cell, vec4(land ? arriving - deposit : 0.0));
    imageStore(amounts, cell, vec4(own.x, own.z, exported, 0.0));
}
