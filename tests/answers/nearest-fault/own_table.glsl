// Its own table of jumps and its own distance, in half hexes; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32i) uniform readonly iimage2D nearest;
layout(r32i) uniform writeonly iimage2D next_nearest;
uniform int stride;

const ivec2 JUMPS[7] = ivec2[](ivec2(1, 1), ivec2(-1, 1), ivec2(2, 0), ivec2(0), ivec2(-2, 0), ivec2(1, -1), ivec2(-1, -1));

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(nearest);
    if (any(greaterThanEqual(c, size))) return;
    ivec2 me = ivec2(2 * c.x + c.y % 2, c.y), best = ivec2(0x7fffffff, -1);
    for (int k = 0; k < 7; k++) {
        ivec2 at = me + stride * JUMPS[k];
        if (at.y < 0 || at.y >= size.y) continue;
        int fault = imageLoad(nearest, ivec2(((at.x >> 1) + stride * size.x) % size.x, at.y)).r;
        if (fault == -1) continue;
        int y = fault / size.x, dx = size.x - abs(size.x - abs(2 * (fault % size.x) + y % 2 - me.x));
        int far = dx * dx + 3 * (y - c.y) * (y - c.y);
        if (far < best.x || far == best.x && fault < best.y) best = ivec2(far, fault);
    }
    imageStore(next_nearest, c, best.yyyy);
}
