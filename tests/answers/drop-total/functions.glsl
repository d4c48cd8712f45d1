#version 430
// Functions, while loops, and variables that get their values late.
layout(local_size_x = 32, local_size_y = 32) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D drop;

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

void main() {
    ivec2 p;
    bool valid;
    locate(p, valid);
    if (!valid) return;
    float sum = 0.0;
    int i = 0;
    do {
        float fall = top(p) - top(p + ivec2(dx[i], dy[i]));
        if (fall > 0.0) sum += pow(fall, 2.0);
    } while (++i < 4);
    imageStore(drop, p, vec4(sum));
}
