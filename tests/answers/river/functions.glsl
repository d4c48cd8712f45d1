#version 430
// Functions, while loops, and variables that get their values late.
layout(local_size_x = 32, local_size_y = 32) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D lit;
layout(rgba32f) uniform image2D colour;
uniform float low, high, puddle;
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

const float GRASS[3] = {0.30, 0.48, 0.20}, STONE[3] = {0.78, 0.68, 0.56}, RIVER[3] = {0.10, 0.35, 0.80};

void main() {
    ivec2 p;
    bool valid;
    locate(p, valid);
    if (!valid) return;
    float altitude = (clamp(imageLoad(height, p).r, low, high) - low) / (high - low);
    float wet = log2(1.0 + clamp(imageLoad(water, p).r / puddle, 1.0, 3.0)) - 1.0;
    vec4 paint;
    paint.a = 1.0;
    for (int i = 0; i < 3; i++) paint[i] = mix(mix(GRASS[i], STONE[i], altitude) * (0.3 + imageLoad(lit, p).r), RIVER[i], wet);
    imageStore(colour, p, paint);
}
