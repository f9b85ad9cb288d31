// At the end of a loop: the drops as they were one lap earlier, and in a fifth plane how far it has closed.
vec4 effect(ivec3 texel) { return texel.z < 4 ? imageLoad(in_then, texel) : vec4(fx_closing); }
