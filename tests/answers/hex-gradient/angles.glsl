// Directions from cos and sin, and neighbours from rounding them; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
layout(r32f) uniform readonly image2D values;
layout(rg32f) uniform writeonly image2D gradient;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(values);
    if (any(greaterThanEqual(c, size))) return;
    vec2 g = vec2(0.0);
    for (int k = 5; k >= 0; k--) {
        vec2 d = vec2(cos(radians(60.0 * k)), sin(radians(60.0 * k)));
        int y = c.y - int(round(d.y));
        if (y < 0 || y >= size.y) continue;
        int x = int(round(c.x + d.x + 0.5 * ((c.y & 1) - (y & 1))));
        g += d / 3.0 * (imageLoad(values, ivec2((x + size.x) % size.x, y)).r - imageLoad(values, c).r);
    }
    imageStore(gradient, c, g.xyxy);
}
