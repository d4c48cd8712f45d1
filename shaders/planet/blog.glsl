// The blog's own curves, for preset=blog.
#include "globe.glsl"

// For the categories normal, hot, cold, cont and cont+: the winter's fall and power, then the summer's.
const vec4 CURVES[5] = vec4[](
    vec4(42.5, 2.0, 20.0, 2.0), vec4(42.5, 2.0, 20.0, 4.0), vec4(42.5, 1.5, 20.0, 1.0),
    vec4(63.0, 2.0, 56.5, 2.0), vec4(63.0, 2.0, 20.0, 2.0)
);

float blog_sea(float north, float summer) {
    float squared = north * north / 8100.0;
    return 27.0 - mix(57.0 * squared, 50.0 * squared * squared, summer);
}

float blog_air(float north, float summer, int category) {
    vec2 falls = CURVES[category].xz * pow(vec2(abs(north) / 90.0), CURVES[category].yw);
    return 25.0 - mix(falls.x, falls.y, summer);
}

float blog_rain(float north, int when) {
    float shifted = north - 15.0 * float(when);
    return (bell(shifted, 19.5) + 0.5 * (bell(shifted - 45.0, 19.5) + bell(shifted + 45.0, 19.5))) * (1.0 - north * north / 8100.0);
}
