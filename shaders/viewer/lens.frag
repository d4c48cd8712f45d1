// The top of the block, coloured cell by cell from one of the simulation's own textures.
#version 430

uniform sampler2D skin;
uniform sampler2D field;
uniform sampler2D ramp;
uniform vec2 range;
uniform bool logarithmic;
uniform bool coloured;  // The field is a picture already.

in vec2 spot;
out vec4 colour;

void main() {
    ivec2 size = textureSize(field, 0);
    vec4 cell = texelFetch(field, clamp(ivec2(spot * vec2(size)), ivec2(0), size - 1), 0);
    float value = logarithmic ? log2(max(cell.r, 1e-30)) : cell.r;
    float along = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
    float stops = float(textureSize(ramp, 0).x);
    vec3 tint = textureLod(ramp, vec2((along * (stops - 1.0) + 0.5) / stops, 0.5), 0.0).rgb * texture(skin, spot).rgb;
    bool broken = (floatBitsToInt(cell.r) & 0x7f800000) == 0x7f800000;
    colour = vec4(broken ? vec3(1.0, 0.1, 0.7) : coloured ? cell.rgb : tint, 1.0);
}
