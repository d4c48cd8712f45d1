// Distances from positions in the plane, and the reach cancelled out of the weight; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D posts;
layout(r32f) uniform writeonly image2D values;
uniform float reach;

vec2 place(ivec2 hex) {
    return vec2(hex.x + 0.5 * (hex.y & 1), hex.y);
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(height);
    if (any(greaterThanEqual(c, size))) return;
    ivec2 count = imageSize(posts), own = c * count / size;
    float top = 0.0, bottom = 0.0;
    for (int i = own.x - 3; i <= own.x + 3; i++) {
        for (int j = max(own.y - 3, 0); j < min(own.y + 4, count.y); j++) {
            ivec2 p = ivec2((i + count.x) % count.x, j);
            vec2 d = abs(place((2 * p + 1) * size / (2 * count)) - place(c));
            float apart = length(vec2(min(d.x, size.x - d.x), d.y * sqrt(0.75)));
            if (apart >= reach) continue;
            float w = pow((reach - apart) / max(apart, 0.001), 2.0);
            top += w * imageLoad(posts, p).r;
            bottom += w;
        }
    }
    imageStore(values, c, vec4(top / bottom));
}
