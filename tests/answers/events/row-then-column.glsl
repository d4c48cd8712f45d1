// No include and 8x8 groups; one search finds the row, and another the column.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D slots;
layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(rgba32i) uniform writeonly iimage2D moves;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(slots);
    if (any(greaterThanEqual(p, size))) return;
    int slot = imageLoad(slots, p).r;
    ivec2 c = imageSize(counts) - 1;
    if (imageLoad(counts, c).r <= slot) {
        imageStore(moves, p, ivec4(0));
        return;
    }
    for (int axis = 1; axis >= 0; axis--) {
        int low = 0;
        while (low < c[axis]) {
            ivec2 probe = c;
            probe[axis] = (low + c[axis]) / 2;
            if (imageLoad(counts, probe).r > slot) c = probe;
            else low = probe[axis] + 1;
        }
    }
    imageStore(moves, p, ivec4(imageLoad(who, c).x, c.x, c.y, imageLoad(wish, c).x));
}
