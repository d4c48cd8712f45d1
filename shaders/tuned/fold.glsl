// Fold, for a packed field. Ghosts and the cells that hang over the east edge do not count.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "../passes/folding.glsl"
#include "packing.glsl"

ivec2 texels() { return ivec2((columns + 3) / 4, imageSize(packed_field).y); }

void add(ivec2 texel, inout double total, inout float peak) {
    vec4 cells = imageLoad(packed_field, texel + ivec2(ghosts, 0));
    bvec4 real = lessThan(4 * texel.x + ivec4(0, 1, 2, 3), ivec4(columns));
    dvec4 counted = dvec4(mix(vec4(0.0), cells, real));
    total += (counted.x + counted.y) + (counted.z + counted.w);
    cells = mix(cells.xxxx, cells, real);
    peak = max(peak, max(max(cells.x, cells.y), max(cells.z, cells.w)));
}
