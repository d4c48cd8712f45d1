#version 430
// Functions, while loops, and variables that get their values late.
layout(local_size_x = 32, local_size_y = 32) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D sediment;
layout(r32f) uniform image2D drop;
layout(r32f) uniform image2D next_height;
layout(r32f) uniform image2D next_sediment;
uniform float move, soft, carry, pick_up, settle, max_cut;
const int dx[] = {0, 0, 1, -1}, dy[] = {1, -1, 0, 0};

ivec2 inside(ivec2 p) {
    ivec2 size = imageSize(height);
    for (int axis = 0; axis < 2; axis++) {
        while (p[axis] < 0) p[axis] += size[axis];
        while (p[axis] >= size[axis]) p[axis] -= size[axis];
    }
    return p;
}

void locate(out ivec2 p, out bool valid) {
    p = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy);
    valid = all(lessThan(p, imageSize(height)));
}
float top(ivec2 p) { return imageLoad(water, inside(p)).r + imageLoad(height, inside(p)).r; }
struct Cell { float water, sediment, drop; };
Cell cell(ivec2 p) { p = inside(p); return Cell(imageLoad(water, p).r, imageLoad(sediment, p).r, imageLoad(drop, p).r); }

void main() {
    ivec2 p;
    bool valid;
    locate(p, valid);
    if (!valid) return;
    Cell me = cell(p);
    float load = me.sediment - move * me.drop * me.sediment / (me.drop + soft), delta;
    for (int i = 0; i < dx.length(); i++) {
        ivec2 n = p + ivec2(dx[i], dy[i]);
        if (top(n) > top(p)) load += move * pow(top(n) - top(p), 2.0) * cell(n).sediment / (cell(n).drop + soft);
    }
    float capacity = carry * pow(me.drop, 0.5) * me.water;
    if (me.sediment < capacity) delta = min(pick_up * (capacity - me.sediment), max_cut);
    else delta = -settle * (me.sediment - capacity);
    imageStore(next_height, p, vec4(imageLoad(height, p).r - delta));
    imageStore(next_sediment, p, vec4(load + delta));
}
