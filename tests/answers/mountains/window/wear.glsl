// Finds its neighbours in a 3x3 window, with no includes; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;
layout(r32f) uniform readonly image2D uplift;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D area;
layout(rgba32f) uniform writeonly image2D work;
layout(r32f) uniform writeonly image2D carried;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(height);
    if (any(greaterThanEqual(c, size))) return;
    float h = imageLoad(height, c).r;
    int to = imageLoad(receiver, c).r;
    vec4 w = vec4(0, 0, 0, h);
    for (int y = max(c.y - 1, 0); y <= min(c.y + 1, size.y - 1); y++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (dx == (y == c.y ? 0 : 1 - 2 * (c.y % 2))) continue;
            int x = (c.x + dx + size.x) % size.x;
            float there = imageLoad(height, ivec2(x, y)).r;
            if (!(there > 0.0)) w.z += 0.0005;
            if (y * size.x + x != to && there < w.w) w.w = there;
        }
    }
    float below = imageLoad(height, ivec2(to % size.x, to / size.x)).r;
    w.x = max(0.02 * imageLoad(uplift, c).r, 0.0);
    w.y = (h - clamp(below, 0.0, max(h, 0.0))) * min(sqrt(0.0004 * imageLoad(area, c).r), 1.0);
    w.z = min(w.z, 0.001 - (w.y - h));
    imageStore(work, c, h > 0.0 ? w : vec4(0, 0, 0, w.w));
    imageStore(carried, c, vec4(h > 0.0 ? w.y + imageLoad(load, c).r : 0.0));
}
