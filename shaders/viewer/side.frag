// The sides of the block: layers of rock, darker with depth.
#version 430

uniform float base;

in vec2 spot;
in float elevation;
out vec4 colour;

void main() {
    float folded = elevation + 0.004 * sin(9.0 * (spot.x + spot.y)) + 0.002 * sin(23.0 * (spot.x - spot.y));
    float layers = 0.035 * sin(310.0 * folded) + 0.03 * sin(127.0 * folded);
    float facing = spot.x < 1e-4 || spot.y < 1e-4 ? 1.15 : spot.y > 0.9999 ? 0.95 : 0.75;
    colour = vec4(vec3(0.40, 0.32, 0.25) * (0.72 + 2.0 * (elevation - base) + layers) * facing, 1.0);
}
