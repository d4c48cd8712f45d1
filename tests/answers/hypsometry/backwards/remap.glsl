// Clamps the lower entry to the last but one, so the fraction can reach 1; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32f) uniform readonly image2D raw;
layout(r32f) uniform readonly image2D shares;
layout(r32f) uniform readonly image2D table;
layout(r32f) uniform writeonly image2D height;
uniform float low;
uniform float gap;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(raw);
    if (any(greaterThanEqual(c, size))) return;
    float place = imageLoad(raw, c).r / gap - low / gap;
    int i = clamp(int(place), 0, imageSize(shares).x - 2);
    float f = clamp(place - i, 0.0, 1.0);
    float rank = (1.0 - f) * imageLoad(shares, ivec2(i, 0)).r + f * imageLoad(shares, ivec2(i + 1, 0)).r;
    place = rank * imageSize(table).x - rank;
    i = clamp(int(place), 0, imageSize(table).x - 2);
    f = clamp(place - i, 0.0, 1.0);
    imageStore(height, c, (1.0 - f) * imageLoad(table, ivec2(i, 0)) + f * imageLoad(table, ivec2(i + 1, 0)));
}
