// Adds step() in a float, with fma for the threshold; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D raw;
layout(r32i) uniform writeonly iimage2D counts;
uniform float low;
uniform float gap;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(counts);
    if (any(greaterThanEqual(c, size))) return;
    float found = 0.0, edge = fma(gap, float(c.x), low);
    for (int x = 0; x < imageSize(raw).x; x++) found += step(imageLoad(raw, ivec2(x, c.y)).r, edge);
    imageStore(counts, c, ivec4(found));
}
