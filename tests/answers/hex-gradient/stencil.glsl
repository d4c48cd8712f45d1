// No loop, and opposite neighbours subtracted directly, through a macro; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D values;
layout(rg32f) uniform writeonly image2D gradient;

#define AT(dx, dy) imageLoad(values, uint(c.y + (dy)) < uint(size.y) ? ivec2((c.x + (dx) + size.x) % size.x, c.y + (dy)) : c).r

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(values);
    if (any(greaterThanEqual(c, size))) return;
    int s = c.y % 2;
    float rising = AT(s, -1) - AT(s - 1, 1), falling = AT(s, 1) - AT(s - 1, -1);
    imageStore(gradient, c, vec4((2.0 * (AT(1, 0) - AT(-1, 0)) + rising + falling) / 6.0, (rising - falling) / sqrt(12.0), 0, 0));
}
