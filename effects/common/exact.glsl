// Arithmetic that gives the same bits on every device, for all that feeds back into state.
//
// Devices agree only on +, -, *, floor, min, max, abs, comparisons and integers, and only if no
// multiply is fused with an add. So assign every sum to a `precise` variable, and use these in place
// of mix, dot, length, sqrt, exp and division.

float exact_mix(float from, float to, float share) {
    precise float mixed = from + (to - from) * share;
    return mixed;
}

vec3 exact_mix(vec3 from, vec3 to, float share) {
    precise vec3 mixed = from + (to - from) * share;
    return mixed;
}

vec4 exact_mix(vec4 from, vec4 to, float share) {
    precise vec4 mixed = from + (to - from) * share;
    return mixed;
}

float exact_dot(vec2 a, vec2 b) {
    precise float sum = a.x * b.x + a.y * b.y;
    return sum;
}

float exact_dot(vec3 a, vec3 b) {
    precise float sum = a.x * b.x + a.y * b.y + a.z * b.z;
    return sum;
}

vec3 exact_cross(vec3 a, vec3 b) {
    precise vec3 product = a.yzx * b.zxy - a.zxy * b.yzx;
    return product;
}

float exact_saturate(float x) { return min(max(x, 0.0), 1.0); }

// For x from 1e-30 to 1e30. Negating the exponent gives a first guess, which Newton's method refines.
float exact_reciprocal(float x) {
    precise float y = uintBitsToFloat(0x7EF311C7u - floatBitsToUint(x));
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    return y;
}

// Good to five digits. Below 1e-20, x counts as that.
float exact_inverse_root(float x) {
    precise float halved = 0.5 * max(x, 1e-20);
    precise float y = uintBitsToFloat(0x5F375A86u - (floatBitsToUint(max(x, 1e-20)) >> 1));
    y = y * (1.5 - halved * y * y);
    y = y * (1.5 - halved * y * y);
    return y;
}

float exact_length(vec3 v) {
    precise float squared = exact_dot(v, v);
    precise float size = max(squared, 1e-20) * exact_inverse_root(squared);
    return size;
}

// Nearly exp(-x), for x from 0 to 1e9.
float exact_decay(float x) {
    precise float growth = 1.0 + x * (1.0 + x * (0.5 + x * 0.16666667));
    return exact_reciprocal(growth);
}

// Good to six digits, within a few turns of 0.
float exact_sine(float angle) {
    precise float turns = angle * 0.15915494 + 0.25;
    precise float x = 1.5707963 - abs(turns - floor(turns) - 0.5) * 6.2831853, square = x * x;
    precise float sine = x * (1.0 - square * (0.16666657 - square * (0.008333017 - square * (1.980661e-4 - square * 2.600054e-6))));
    return sine;
}

// Devices treat denormals differently, so nothing that small may be stored.
float flushed(float x) { return abs(x) < 1e-12 ? 0.0 : x; }

vec4 flushed(vec4 v) { return vec4(flushed(v.x), flushed(v.y), flushed(v.z), flushed(v.w)); }

// Devices round differently when they store halves. This gives the nearest one, which all store as
// it is. It is for numbers from 0 to 60000, and makes those below `least` 0.
vec4 exact_halves(vec4 v, float least) {
    uvec4 bits = (floatBitsToUint(v) + 0x1000u) & 0xFFFFE000u;
    return uintBitsToFloat(bits * uvec4(greaterThanEqual(v, vec4(max(least, 6.2e-5)))));
}
