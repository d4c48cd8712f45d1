// Counts down from the width, and compares heights above `low`; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32f) uniform readonly image2D raw;
layout(r32i) uniform writeonly iimage2D counts;
uniform float low;
uniform float gap;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(counts);
    if (any(greaterThanEqual(c, size))) return;
    int left = imageSize(raw).x;
    for (int x = left - 1; x >= 0; x--) left -= int(imageLoad(raw, ivec2(x, c.y)).r - low > gap * c.x);
    imageStore(counts, c, ivec4(left));
}
