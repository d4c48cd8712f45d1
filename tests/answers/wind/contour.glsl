// Takes the contour itself when the turn would pass it, so needs no atan; tanh from exp; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(rg32f) uniform readonly image2D push;
layout(rg32f) uniform readonly image2D slope;
layout(r32f) uniform writeonly image2D east;
layout(r32f) uniform writeonly image2D north;
uniform float zoom;

#define LEFT(v) vec2(-v.y, v.x)
#define TANH(x) (sign(x) * (1.0 - exp(-2.0 * abs(x))) / (1.0 + exp(-2.0 * abs(x))))

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(push);
    if (any(greaterThanEqual(c, size))) return;
    vec2 force = -zoom * imageLoad(push, c).xy, uphill = zoom * imageLoad(slope, c).xy;
    vec2 wind = vec2(0.0);
    if (any(notEqual(force, vec2(0.0)))) {
        float swing = 1.43116999 * TANH((10.0 - 20.0 * (c.y + 0.5) / size.y));
        vec2 ahead = normalize(force);
        ahead = ahead * cos(swing) - LEFT(ahead) * sin(swing);
        float climb = dot(uphill, ahead), side = dot(uphill, LEFT(ahead)) >= 0.0 ? -1.0 : 1.0;
        if (climb > 0.0) {
            float turn = 1.57079633 / (1.0 + 89.0 * exp2(-log2(89.0) * 1.312336 * climb));
            ahead = ahead * cos(turn) + side * LEFT(ahead) * sin(turn);
            if (dot(ahead, uphill) < 0.0) ahead = side * normalize(LEFT(uphill));
        }
        wind = ahead * 0.42 * TANH(length(force) * 20.0);
    }
    imageStore(east, c, vec4(wind.x));
    imageStore(north, c, vec4(wind.y));
}
