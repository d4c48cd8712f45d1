// What a cell of the lakes model can be. The image `kind` holds one of these.
#ifndef LAKES_GLSL
#define LAKES_GLSL

#include "ways.glsl"

const int LAND = 0;
const int PLOT = 1;    // Protected: its ground never changes, and takes in no water.
const int OUTLET = 2;  // The sea, the main river or the map's edge. Whatever reaches it has left.

#endif
