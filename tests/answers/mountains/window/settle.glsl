// Looks for donors in the whole 3x3 window, with no includes; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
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
    float h = imageLoad(height, c).r, sum = 0.0, top = 1e9;
    for (int k = 0; k < 9; k++) {
        ivec2 n = ivec2((c.x + k % 3 - 1 + size.x) % size.x, c.y + k / 3 - 1);
        if (k == 4 || n.y < 0 || n.y == size.y) continue;
        if (imageLoad(receiver, n).r != c.y * size.x + c.x) continue;
        sum += imageLoad(carried, n).r;
        top = min(top, imageLoad(work, n).a);
    }
    vec4 w = imageLoad(work, c);
    float silted = h > 0.0 ? min(h + 0.3 * sum, max(top, h)) : h;
    imageStore(next_height, c, vec4(silted - w.z - w.y + w.x));
    imageStore(next_load, c, vec4(h > 0.0 ? sum - (silted - h) : 0.0));
    imageStore(amounts, c, vec4(w.x, w.z, h > 0.0 ? 0.0 : imageLoad(load, c).r + sum, 0));
}
