// Workgroups of 64x1; every cell works out where it would turn, and then selects.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform readonly iimage2D label;
layout(rg32ui) uniform readonly uimage2D lowest;
layout(r32i) uniform writeonly iimage2D next_receiver;

#define AT(image, index) imageLoad(image, ivec2((index) % size.x, (index) / size.x))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(receiver);
    if (outside(cell, size)) return;
    int me = index_of(cell, size), basin = AT(label, me).r;
    uvec2 key = AT(lowest, basin).xy;
    bool on_path = all(equal(key, AT(lowest, me).xy)) && any(notEqual(key, NO_PASS));
    ivec2 ends = on_path ? ends_of(key, size) : ivec2(me);
    ends = AT(label, ends.y).r == basin ? ends.yx : ends;
    int other = AT(label, ends.y).r, up = 0;
    for (int way = 0; way < 8; way++) {
        int gives = imageLoad(donors, cell).r >> way & 1;
        ivec2 donor = cell + gives * step_of(way);
        up += gives * int(imageLoad(lowest, donor).xy == key) * index_of(donor, size);
    }
    bool waits = AT(lowest, other).xy == key && min(basin, other) == basin;
    imageStore(next_receiver, cell, ivec4(!on_path || waits ? AT(receiver, me).r : me == ends.x ? ends.y : up));
}
