// Compares places, not heights; 8x8 groups.
#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f) uniform readonly image2D raw;
layout(r32i) uniform writeonly iimage2D counts;
uniform float low;
uniform float gap;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(counts);
    if (any(greaterThanEqual(c, size))) return;
    int found = 0, x = 0;
    while (x < imageSize(raw).x) {
        if ((imageLoad(raw, ivec2(x, c.y)).r - low) / gap <= float(c.x)) found++;
        x++;
    }
    imageStore(counts, c, ivec4(found));
}
