// The marching kernel's layout: four cells side by side in a texel, with ghost texels at each end of a row.
layout(rgba32f) uniform image2D packed_field;

uniform int columns;  // Of the grid itself, in cells.
uniform int ghosts;   // At each end, in texels.

float cell_at(ivec2 cell) {
    return imageLoad(packed_field, ivec2(ghosts + cell.x / 4, cell.y))[cell.x % 4];
}
