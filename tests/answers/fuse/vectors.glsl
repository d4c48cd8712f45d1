#version 460
/* All four neighbours in one vec4, and an odd workgroup.
#include "nothing.glsl" */
layout(local_size_x = 3, local_size_y = 5, local_size_z = 1) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D sediment;
layout(r32f) uniform image2D next_height;
layout(r32f) uniform image2D next_water;
layout(r32f) uniform image2D next_sediment;
uniform float move, soft, rain, carry, pick_up, settle, max_cut, calm;
uniform float unused;
int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
#define HERE(i) imageLoad(i, ivec2(x, y)).r
#define AROUND(i) vec4(imageLoad(i, ivec2(x, y == 0 ? h - 1 : y - 1)).r, imageLoad(i, ivec2(x == 0 ? w - 1 : x - 1, y)).r, \
                       imageLoad(i, ivec2(x, y + 1 == h ? 0 : y + 1)).r, imageLoad(i, ivec2(x + 1 == w ? 0 : x + 1, y)).r)

void main(void) {
    int w = imageSize(height).x, h = imageSize(height).y;
    if (x < w && y < h) {
        ivec2 me = ivec2(x, y), steps[4] = ivec2[4](ivec2(0, -1), ivec2(-1, 0), ivec2(0, 1), ivec2(1, 0));
        vec4 drops;
        for (int i = 0; i < 4; i++) {
            x = (me.x + steps[i].x + w) % w, y = (me.y + steps[i].y + h) % h;
            vec4 fall = max(HERE(height) - AROUND(height) + HERE(water) - AROUND(water), 0.);
            drops[i] = dot(fall, fall);
        }
        x = me.x, y = me.y;
        vec4 d = AROUND(height) - HERE(height) + AROUND(water) - HERE(water), rise = max(d, 0.), fall = min(d, 0.);
        vec4 weights = move * rise * rise / (drops + soft + calm * AROUND(water) * AROUND(water));
        float drop = dot(fall, fall), depth = HERE(water), kept = 1. - move * drop / (drop + soft + calm * depth * depth);
        float room = carry * length(fall) * depth / (1. + 20. * calm * depth) - HERE(sediment);
        float delta = room < 0. ? settle * room : min(max_cut, pick_up * room);
        imageStore(next_height, me, vec4(HERE(height) - delta));
        imageStore(next_water, me, vec4(kept * depth + dot(weights, AROUND(water)) + rain));
        imageStore(next_sediment, me, vec4(kept * HERE(sediment) + dot(weights, AROUND(sediment)) + delta));
    }
}
