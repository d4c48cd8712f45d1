// The tracer's prelude. erosion/checker/glsl/rewrite.py puts it before a learner's shader, defines the
// TRACED_ constants, and routes the shader's loops, subscripts, loads and stores through these functions.
//
// A thread keeps its notes in private variables and files them once, in a record of its own, so the trace
// does not depend on the order in which threads run.

// A fault is (kind + 256 * image, line, a, b), where a kind of 0 means none.
ivec4 traced_flow_fault = ivec4(0);
ivec4 traced_load_fault = ivec4(0);
ivec4 traced_store_fault = ivec4(0);
int traced_first_nan = 0;
int traced_negative_base = 0;
int traced_loads = 0;
// (how many passed, a hash of which and of the calls that led there, a bit for each one passed, the last)
ivec4 traced_barriers = ivec4(0);

layout(std430, binding = 0) coherent buffer traced_Records {
    int traced_runaway;
    int traced_printed;
    int traced_logged;
    ivec4 traced_prints[2 * TRACED_PRINTS];
    ivec4 traced_records[];
};

// For each output and cell, the line that stored it.
layout(std430, binding = 1) buffer traced_Stores { int traced_stored[]; };
layout(std430, binding = 2) buffer traced_Log { ivec4 traced_log[]; };

uniform bool traced_rehearsal;
uniform bool traced_logging;
uniform ivec2 traced_chosen_cell;
uniform int traced_spoiled;

void traced_note(inout ivec4 slot, bool happened, int kind, int line, ivec2 where) {
    slot = happened && slot.x == 0 ? ivec4(kind, line, where) : slot;
}

// All of a thread's loops share one budget. Once it is spent they all end, so nothing can hang the GPU.
// The loop to blame is the one that went longest without ending, not the one that spent the last turn.
int traced_turns = 0;
ivec2 traced_longest_loop = ivec2(0);

bool traced_turn(inout int streak, int line, bool again) {
    streak = again ? streak + 1 : 0;
    traced_longest_loop = streak > traced_longest_loop.x ? ivec2(streak, line) : traced_longest_loop;
    traced_turns += int(again);
    return again && traced_turns <= TRACED_BUDGET;
}

int traced_index(int line, int count, int index) {
    traced_note(traced_flow_fault, index < 0 || index >= count, TRACED_INDEX, line, ivec2(index, count));
    return clamp(index, 0, count - 1);
}

int traced_divisor(int line, int divisor) {
    traced_note(traced_flow_fault, divisor == 0, TRACED_DIVIDES_BY_ZERO, line, ivec2(0));
    return divisor;
}

// What a variable declared with no value starts as. A right answer gives the same result either way.
float traced_unset(int variable) {
    return traced_spoiled == variable || traced_spoiled == TRACED_ALL ? 12345.0 : 0.0;
}

bool traced_outside(ivec2 cell, ivec2 size) {
    return uint(cell.x) >= uint(size.x) || uint(cell.y) >= uint(size.y);
}

// Outputs are numbered first, from 0.
ivec2 traced_load(int image, int line, ivec2 size, ivec2 cell) {
    traced_loads++;
    int kind = image < TRACED_OUTPUTS ? TRACED_READS_OUTPUT : TRACED_LOADS_OUTSIDE;
    traced_note(traced_load_fault, image < TRACED_OUTPUTS || traced_outside(cell, size), kind + 256 * image, line, cell);
    return cell;
}

#if TRACED_TILE
bool traced_owns(ivec2 cell) { return !traced_outside(cell - ivec2(gl_WorkGroupID.xy) * TRACED_TILE, ivec2(TRACED_TILE)); }
#else
bool traced_owns(ivec2 cell) { return cell == ivec2(gl_GlobalInvocationID.xy); }
#endif

ivec2 traced_store(int image, int line, ivec2 size, ivec2 cell) {
    int kind = image >= TRACED_OUTPUTS ? TRACED_WRITES_INPUT
        : !traced_owns(cell) ? TRACED_SCATTERS
        : traced_outside(cell, size) ? TRACED_STORES_OUTSIDE : 0;
    if (kind == 0) {
        int blame = traced_first_nan != 0 ? traced_first_nan : line;
        if (atomicExchange(traced_stored[(image * size.y + cell.y) * size.x + cell.x], blame) != 0) kind = TRACED_WRITES_TWICE;
    }
    traced_note(traced_store_fault, kind != 0, kind + 256 * image, line, cell);
    return cell;
}

// A barrier that only some threads reach can hang a GPU, so a rehearsal counts them without waiting.
void traced_barrier(int site) {
    traced_barriers = ivec4(traced_barriers.x + 1, 31 * traced_barriers.y + site + 1, traced_barriers.z | 1 << site % 32, site);
    if (!traced_rehearsal) barrier();
}

// One barrier in a function is as many barriers as the function has callers.
void traced_via(int call) {
    traced_barriers.y = 37 * traced_barriers.y + call + 1;
}

int traced_within(out int slot, int outer, int index) {
    slot = outer + index;
    return index;
}

// The first workgroup stands for the full ones, and the last for those that hang over the edge.
int traced_touch(int site, int outer, int index) {
    bool last = gl_WorkGroupID == gl_NumWorkGroups - 1u;
    if ((last || gl_WorkGroupID == uvec3(0)) && traced_logging) {
        int entry = min(atomicAdd(traced_logged, 1), traced_log.length() - 1);
        traced_log[entry] = ivec4(site, outer + index, traced_barriers.x, 2 * int(gl_LocalInvocationIndex) + int(last));
    }
    return index;
}

// For a whole row of `width` elements, or a whole array.
int traced_touch_all(int site, int width, int outer, int index) {
    for (int i = 0; i < width; i++) traced_touch(site, (outer + index) * width, i);
    return index;
}

// This tests the exponent's bits, since a compiler may assume that isnan() is never true.
vec4 traced_number(int line, vec4 value) {
    bool broken = any(equal(floatBitsToInt(value) & 0x7f800000, ivec4(0x7f800000)));
    traced_first_nan = broken && traced_first_nan == 0 ? line : traced_first_nan;
    return value;
}
vec3 traced_number(int line, vec3 value) { return traced_number(line, value.xyzz).xyz; }
vec2 traced_number(int line, vec2 value) { return traced_number(line, value.xyyy).xy; }
float traced_number(int line, float value) { return traced_number(line, vec4(value)).x; }

vec4 traced_base(int line, vec4 base) {
    traced_negative_base = any(lessThan(base, vec4(0.0))) ? line : traced_negative_base;
    return base;
}
vec3 traced_base(int line, vec3 base) { return traced_base(line, base.xyzz).xyz; }
vec2 traced_base(int line, vec2 base) { return traced_base(line, base.xyyy).xy; }
float traced_base(int line, float base) { return traced_base(line, vec4(base)).x; }

// A print is (call, type, components, 0), then the value's bits.
void traced_file(int call, int type, int components, ivec4 bits) {
    if (ivec2(gl_GlobalInvocationID.xy) != traced_chosen_cell) return;
    int slot = traced_printed++;
    if (slot >= TRACED_PRINTS) return;
    traced_prints[2 * slot] = ivec4(call, type, components, 0);
    traced_prints[2 * slot + 1] = bits;
}
void traced_print(int call, float value) { traced_file(call, 0, 1, floatBitsToInt(vec4(value))); }
void traced_print(int call, vec2 value) { traced_file(call, 0, 2, floatBitsToInt(value.xyyy)); }
void traced_print(int call, vec3 value) { traced_file(call, 0, 3, floatBitsToInt(value.xyzz)); }
void traced_print(int call, vec4 value) { traced_file(call, 0, 4, floatBitsToInt(value)); }
void traced_print(int call, int value) { traced_file(call, 1, 1, ivec4(value)); }
void traced_print(int call, ivec2 value) { traced_file(call, 1, 2, value.xyyy); }
void traced_print(int call, uint value) { traced_file(call, 2, 1, ivec4(value)); }
void traced_print(int call, uvec2 value) { traced_file(call, 2, 2, ivec4(value.xyyy)); }
void traced_print(int call, uvec3 value) { traced_file(call, 2, 3, ivec4(value.xyzz)); }
void traced_print(int call, bool value) { traced_file(call, 3, 1, ivec4(value)); }

void traced_fill();
void traced_main();

void main() {
    traced_fill();
    // After one thread has run away, the rest need not each spend a whole budget to find the same.
    bool excused = traced_runaway != 0;
    traced_turns = excused ? TRACED_BUDGET : 0;

    traced_main();

    if (traced_turns > TRACED_BUDGET && !excused) traced_runaway = traced_longest_loop.y;
#if TRACED_RECORDS
    uvec2 thread = gl_GlobalInvocationID.xy;
    uint at = 5u * (thread.y * gl_NumWorkGroups.x * TRACED_WORKGROUP_X + thread.x);
    traced_records[at] = traced_flow_fault;
    traced_records[at + 1] = traced_load_fault;
    traced_records[at + 2] = traced_store_fault;
    traced_records[at + 3] = traced_barriers;
    traced_records[at + 4] = ivec4(traced_loads, traced_negative_base, 1, 0);
#endif
}
