// Walks outwards both ways with hex_next, and bounces at a pole; 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32f) uniform readonly image2D values;
layout(r32f) uniform writeonly image2D next_values;
uniform int radius;
uniform int axis;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(values);
    if (any(greaterThanEqual(c, size))) return;
    float total = imageLoad(values, c).r;
    for (int side = 0; side < 2; side++) {
        int way = (6 - axis + 3 * side) % 6;
        ivec2 at = c;
        for (int k = 0; k < radius; k++) {
            if (has_hex(at, way, size)) at = hex_next(at, way, size);
            else way = (way + 3) % 6;
            total += imageLoad(values, at).r;
        }
    }
    imageStore(next_values, c, vec4(total / (2 * radius + 1)));
}
