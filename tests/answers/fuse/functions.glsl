#version 430
// Functions, while loops, and variables that get their values late.
layout(local_size_x = 32, local_size_y = 32) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D sediment;
layout(r32f) uniform image2D next_height;
layout(r32f) uniform image2D next_water;
layout(r32f) uniform image2D next_sediment;
uniform float move, soft, rain, carry, pick_up, settle, max_cut, calm;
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
float drop(ivec2 p) {
    float total = 0.0;
    for (int i = 0; i < 4; i++) total += pow(max(top(p) - top(p + ivec2(dx[i], dy[i])), 0.0), 2.0);
    return total;
}
vec2 load(ivec2 p) { return vec2(imageLoad(water, inside(p)).r, imageLoad(sediment, inside(p)).r); }
vec2 sent(ivec2 from, ivec2 to) {
    if (top(from) <= top(to)) return vec2(0.0);
    return move * pow(top(from) - top(to), 2.0) * load(from) / (drop(from) + soft + calm * pow(load(from).x, 2.0));
}

void main() {
    ivec2 p;
    bool valid;
    locate(p, valid);
    if (!valid) return;
    vec2 now = load(p), next = now;
    for (int i = 0; i < 4; i++) next += sent(p + ivec2(dx[i], dy[i]), p) - sent(p, p + ivec2(dx[i], dy[i]));
    float capacity = carry * sqrt(drop(p)) * now.x / (1.0 + 20.0 * calm * now.x);
    float delta = now.y < capacity ? min(pick_up * (capacity - now.y), max_cut) : -settle * (now.y - capacity);
    imageStore(next_height, p, imageLoad(height, p) - delta);
    imageStore(next_water, p, vec4(next.x + rain));
    imageStore(next_sediment, p, vec4(next.y + delta));
}
