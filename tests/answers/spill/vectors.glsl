// No include, 8x8 groups, clamped loads and masks in place of branches.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D film;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D gifts;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(ground);
    if (any(greaterThanEqual(p, size))) return;
    ivec4 x = p.x + ivec4(1, -1, 0, 0), y = p.y + ivec4(0, 0, 1, -1);
    vec4 tops, open;
    for (int i = 0; i < 4; i++) {
        // Past the edge this is the cell itself, whose drop is 0.
        ivec2 n = clamp(ivec2(x[i], y[i]), ivec2(0), size - 1);
        tops[i] = imageLoad(film, n).x + imageLoad(ground, n).x;
        open[i] = float(imageLoad(kind, n).x < 2);
    }
    float depth = imageLoad(film, p).x;
    vec4 drop = open * max(depth + imageLoad(ground, p).x - tops, 0.0);
    float share = min(depth / max(dot(drop, vec4(1)), 1e-30), 1.0 / (1.0 + dot(sign(drop), vec4(1))));
    imageStore(gifts, p, drop * share);
}
