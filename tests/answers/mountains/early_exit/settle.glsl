// Works out what travels on first, and the deposit from that; 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;
layout(rgba32f) uniform readonly image2D work;
layout(r32f) uniform readonly image2D carried;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_load;
layout(rgba32f) uniform writeonly image2D amounts;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(height);
    if (any(greaterThanEqual(c, size))) return;
    float h = imageLoad(height, c).r, sum = 0.0, top = 0.0;
    int donors = 0;
    for (int k = 5; k >= 0; k--) {
        ivec2 n = hex_away(c, k, 1, size);
        if (!on_map(n, size)) continue;
        if (cell_at(imageLoad(receiver, n).r, size) != c) continue;
        sum += imageLoad(carried, n).r;
        top = donors++ == 0 ? imageLoad(work, n).w : min(top, imageLoad(work, n).w);
    }
    vec4 w = imageLoad(work, c);
    float onward = h > 0.0 ? max(0.7 * sum, sum - max(top - h, 0.0)) : sum;
    imageStore(next_height, c, vec4(h + ((sum - onward) + (w.x - w.y - w.z))));
    imageStore(next_load, c, vec4(h > 0.0 ? onward : 0.0));
    imageStore(amounts, c, vec4(w.x, w.z, h > 0.0 ? 0.0 : onward + imageLoad(load, c).r, 0));
}
