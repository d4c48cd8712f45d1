// Chris Wellons's lowbias32: a hash that shuffles the 32-bit numbers, so no two inputs give one output.
#ifndef SCRAMBLE_GLSL
#define SCRAMBLE_GLSL

uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

uint unscramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x43021123u;
    bits = (bits ^ (bits >> 15) ^ (bits >> 30)) * 0x1d69e2a5u;
    return bits ^ (bits >> 16);
}

#endif
