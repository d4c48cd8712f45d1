// Book: packs what the ledger adds up, and notes when a root planted here would have had water.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32f) uniform readonly image2D dried;
layout(rgba32f) uniform readonly image2D amounts;  // (film, soil, all that has gone, 1 if the sun took any)
layout(rgba32f) uniform readonly image2D history;  // (reach first wet, reach last wet, cell last wet, lost to rounding)
layout(rgba32f) uniform writeonly image2D next_amounts;
layout(rgba32f) uniform writeonly image2D next_history;

uniform float tick;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(film);
    if (outside(cell, size)) return;

    vec2 water = vec2(imageLoad(film, cell).r, imageLoad(soil, cell).r);
    float reach = water.y;
    for (int i = 0; i < 4; i++) {
        if (on_map(cell + NEIGHBOURS[i], size)) reach += imageLoad(soil, cell + NEIGHBOURS[i]).r;
    }
    vec4 past = imageLoad(history, cell);
    if (reach > 0.0) past.xy = vec2(past.x == 0.0 ? tick : past.x, tick);
    if (water.x + water.y > 0.0) past.z = tick;

    // A running float32 total drifts, so what rounding takes is paid back on the next tick (Kahan summation).
    float took = imageLoad(dried, cell).r;
    float before = imageLoad(amounts, cell).z;
    precise float owed = took + past.w;
    precise float gone = before + owed;
    precise float lost = owed - (gone - before);
    imageStore(next_amounts, cell, vec4(water, gone, float(took > 0.0)));
    imageStore(next_history, cell, vec4(past.xyz, lost));
}
