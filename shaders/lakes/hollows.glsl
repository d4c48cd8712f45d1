// Hollows: cuts the network wherever it enters or leaves a hollow, so that each is a tree that ends at its exit.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D level;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform writeonly image2D room;
layout(r32i) uniform writeonly iimage2D inner;

float room_at(ivec2 cell) { return imageLoad(level, cell).r - imageLoad(height, cell).r; }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    int to = imageLoad(receiver, cell).r;
    bool within = room_at(cell) > 0.0 && room_at(cell_at(to, size)) > 0.0;
    imageStore(room, cell, vec4(room_at(cell)));
    imageStore(inner, cell, ivec4(within ? to : index_of(cell, size)));
}
