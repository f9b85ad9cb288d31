// Integer hashes give the same bits on every device, which hashes made of sines do not.
uint scramble(uint x) {
    x = (x ^ (x >> 16)) * 0x7FEB352Du;
    x = (x ^ (x >> 15)) * 0x846CA68Bu;
    return x ^ (x >> 16);
}

uint hash(int a) { return scramble(uint(a) * 0x9E3779B1u + fx_seed); }

uint hash(ivec2 a) { return scramble(uint(a.x) * 0x9E3779B1u + uint(a.y) * 0x85EBCA77u + fx_seed); }

uint hash(ivec3 a) {
    uvec3 spread = uvec3(a) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
    return scramble(spread.x + spread.y + spread.z + fx_seed);
}

// From 0 to below 1: one number of 24 bits, two of 16, or four of 8.
float random1(uint bits) { return float(int(bits >> 8)) / 16777216.0; }

vec2 random2(uint bits) { return vec2(ivec2(bits >> 16, bits & 0xFFFFu)) / 65536.0; }

vec4 random4(uint bits) { return vec4(ivec4((uvec4(bits) >> uvec4(24, 16, 8, 0)) & 0xFFu)) / 256.0; }
