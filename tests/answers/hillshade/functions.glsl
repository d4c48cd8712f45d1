#version 430
// Functions, while loops, and variables that get their values late.
layout(local_size_x = 32, local_size_y = 32) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D lit;
uniform float relief;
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


void main() {
    ivec2 p;
    bool valid;
    locate(p, valid);
    if (!valid) return;
    float h[4];
    for (int i = 3; i >= 0; i--) h[i] = imageLoad(height, inside(p + ivec2(dx[i], dy[i]))).r;
    float gx = relief * (h[2] - h[3]) / 2.0, gy = relief * (h[0] - h[1]) / 2.0;
    if (gx + gy < -1.0) imageStore(lit, p, vec4(0));
    else imageStore(lit, p, vec4(0.57735027 * (1.0 + gx + gy) / length(vec3(gx, gy, 1.0))));
}
