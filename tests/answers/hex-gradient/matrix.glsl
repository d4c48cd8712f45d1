// Raw values times a matrix, with no differences from this hex; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f) uniform readonly image2D values;
layout(rg32f) uniform writeonly image2D gradient;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(values);
    if (any(greaterThanEqual(c, size))) return;
    vec3 ahead, behind;
    for (int k = 0; k < 3; k++) {
        ahead[k] = imageLoad(values, hex_next(c, k, size)).r;
        behind[k] = imageLoad(values, hex_next(c, k + 3, size)).r;
    }
    mat3x2 m = mat3x2(DIRECTIONS[0], DIRECTIONS[1], DIRECTIONS[2]) / 3.0;
    imageStore(gradient, c, vec4(m * ahead - m * behind, 0, 0));
}
