// The top of the block, coloured cell by cell from one of the simulation's own textures.
#version 430

uniform sampler2D skin;
uniform sampler2D field;
uniform sampler2D ramp;
uniform sampler2D arrows;
uniform sampler2D coast;
uniform vec2 range;
uniform bool logarithmic;
uniform bool coloured;  // The field is a picture already.
uniform bool shaded;
uniform bool hexes;
uniform bool pointing;  // There are arrows to draw.
uniform bool coasted;

in vec2 spot;
out vec4 colour;

const float ROW = 0.8660254;  // The distance between rows of hexes.
const float ARROWS_ACROSS = 56.0;

// The hex is the one with the nearest centre, in the row above or below. `within` is the way from there.
ivec2 hex_at(vec2 point, ivec2 size, out vec2 within) {
    float above = floor(point.y - 0.5);
    ivec2 cells[2];
    vec2 offsets[2];
    for (int i = 0; i < 2; i++) {
        float row = above + float(i);
        float shift = 0.25 + 0.5 * mod(row, 2.0);
        float column = round(point.x - shift);
        cells[i] = ivec2(mod(column, float(size.x)), clamp(row, 0.0, float(size.y - 1)));
        offsets[i] = (point - vec2(column + shift, row + 0.5)) * vec2(1.0, -ROW);
    }
    bool first = length(offsets[0]) < length(offsets[1]);
    within = first ? offsets[0] : offsets[1];
    return first ? cells[0] : cells[1];
}

ivec2 texel_at(vec2 point, ivec2 size, out vec2 within) {
    within = vec2(0.0);
    return hexes ? hex_at(point, size, within) : clamp(ivec2(point), ivec2(0), size - 1);
}

// How much of this pixel a river covers. `code` has a bit for each face that it crosses, plus 64 times its width.
float river(int code, vec2 within, float pixel) {
    float apart = 9.0;
    for (int way = 0; way < 6; way++) {
        vec2 along = vec2(cos(radians(60.0) * float(way)), sin(radians(60.0) * float(way)));
        if ((code >> way & 1) == 1) apart = min(apart, distance(within, along * max(dot(within, along), 0.0)));
    }
    return clamp(0.5 + (max(0.12 + 0.05 * float(code >> 6), 0.55 * pixel) - apart) / pixel, 0.0, 1.0);
}

// How much of this pixel an arrow covers. The map is cut into squares, with one arrow in each.
float arrow(vec2 size) {
    vec2 squares = vec2(ARROWS_ACROSS, round(ARROWS_ACROSS * size.y * (hexes ? ROW : 1.0) / size.x));
    vec2 within = (fract(spot * squares) - 0.5) * vec2(1.0, -1.0);
    vec2 flow = texelFetch(arrows, ivec2((floor(spot * squares) + 0.5) / squares * size), 0).xy;
    float reach = 0.46 * sqrt(min(length(flow), 1.0));
    vec2 heading = flow / max(length(flow), 1e-9);
    float along = dot(within, heading);
    float aside = abs(dot(within, vec2(-heading.y, heading.x)));
    float shaft = max(aside - 0.03, abs(along + 0.1 * reach) - 0.9 * reach);
    float head = max(aside - 0.5 * (reach - along), 0.2 * reach - along);
    return reach < 0.08 ? 0.0 : clamp(0.5 - min(shaft, head) / (fwidth(spot.x) * squares.x), 0.0, 1.0);
}

void main() {
    ivec2 size = textureSize(field, 0);
    vec2 point = spot * vec2(size);
    float pixel = length(fwidth(point)) * 0.7;
    vec2 within;
    ivec2 texel = texel_at(point, size, within);
    vec4 cell = texelFetch(field, texel, 0);

    float value = logarithmic ? log2(max(cell.r, 1e-30)) : cell.r;
    float along = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
    float stops = float(textureSize(ramp, 0).x);
    vec3 tint = textureLod(ramp, vec2((along * (stops - 1.0) + 0.5) / stops, 0.5), 0.0).rgb;
    tint = coloured ? cell.rgb : tint * (shaded ? texture(skin, spot).rgb : vec3(1.0));
    if (hexes && coloured) tint = mix(tint, vec3(0.13, 0.42, 0.76), river(int(cell.a) - 1, within, pixel));
    float margin = 0.5 - max(abs(within.x), dot(abs(within), vec2(0.5, ROW)));
    // Outlines appear once hexes are large enough to have room for them.
    tint *= 1.0 - 0.25 * (1.0 - smoothstep(0.04, 0.12, pixel)) * (1.0 - smoothstep(0.0, pixel, margin)) * float(hexes);
    if (coasted) {
        vec2 beside = vec2(
            texelFetch(coast, texel_at(point + vec2(pixel, 0.0), size, within), 0).r,
            texelFetch(coast, texel_at(point + vec2(0.0, pixel), size, within), 0).r
        );
        tint *= beside == texelFetch(coast, texel, 0).rr ? 1.0 : 0.45;
    }
    if (pointing) tint = mix(tint, vec3(0.05), 0.85 * arrow(vec2(size)));

    bool broken = (floatBitsToInt(cell.r) & 0x7f800000) == 0x7f800000;
    colour = vec4(broken ? vec3(1.0, 0.1, 0.7) : tint, 1.0);
}
