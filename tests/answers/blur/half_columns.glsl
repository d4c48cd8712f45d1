// Addresses in half hexes with no includes, and weighs each term as it comes; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D values;
layout(r32f) uniform writeonly image2D next_values;
uniform int radius;
uniform int axis;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(values);
    if (any(greaterThanEqual(c, size))) return;
    float mean = 0.0, share = 1.0 / (2.0 * radius + 1.0);
    for (int k = radius; k >= -radius; k--) {
        int y = c.y + k * sign(axis);
        y = min(max(y, ~y), 2 * size.y - 1 - y);
        int halves = 2 * c.x + (c.y & 1) + (axis == 0 ? 2 * k : (y - c.y) * (3 - 2 * axis));
        mean += share * imageLoad(values, ivec2(((halves >> 1) + 64 * size.x) % size.x, y)).r;
    }
    imageStore(next_values, c, vec4(mean));
}
