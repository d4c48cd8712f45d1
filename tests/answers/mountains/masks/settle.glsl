// No branches: donors and land are factors, and the work is a dot product; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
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
    float h = imageLoad(height, c).r, land = float(h > 0.0), sum = 0.0, space = 1e20;
    for (int k = 0; k < 6; k++) {
        ivec2 n = hex_next(c, k, size);
        bool donor = has_hex(c, k, size) && imageLoad(receiver, n).r == index_of(c, size);
        sum += float(donor) * imageLoad(carried, n).r;
        space = min(space, donor ? imageLoad(work, n).w - h : 1e20);
    }
    vec4 w = imageLoad(work, c);
    float deposit = land * clamp(space, 0.0, 0.3 * sum);
    imageStore(next_height, c, vec4(h + dot(vec4(w.xyz, deposit), vec4(1, -1, -1, 1))));
    imageStore(next_load, c, vec4(land * (sum - deposit)));
    imageStore(amounts, c, vec4(w.xz, (1.0 - land) * (sum + imageLoad(load, c).r), 0));
}
