// Weighs the three entries nearest to a place by a tent; 8x8 groups.
#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f) uniform readonly image2D raw;
layout(r32f) uniform readonly image2D shares;
layout(r32f) uniform readonly image2D table;
layout(r32f) uniform writeonly image2D height;
uniform float low;
uniform float gap;

float look(bool first, float place) {
    int last = (first ? imageSize(shares).x : imageSize(table).x) - 1;
    float p = min(max(place, 0.0), last), total = 0.0;
    for (int i = max(int(round(p)) - 1, 0); i <= min(int(round(p)) + 1, last); i++) {
        float entry;
        if (first) entry = imageLoad(shares, ivec2(i, 0)).r;
        else entry = imageLoad(table, ivec2(i, 0)).r;
        total += entry * max(1.0 - abs(p - i), 0.0);
    }
    return total;
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(raw);
    if (any(greaterThanEqual(c, size))) return;
    float rank = look(true, (imageLoad(raw, c).r - low) / gap);
    imageStore(height, c, vec4(look(false, rank * (imageSize(table).x - 1))));
}
