// A running float32 total drifts, so zw keeps what rounding took from xy (Kahan summation).
vec4 tallied(vec4 tally, vec2 more) {
    precise vec2 owed = more + tally.zw;
    precise vec2 total = tally.xy + owed;
    precise vec2 lost = owed - (total - tally.xy);
    return vec4(total, lost);
}
