// How many repeats there are to a pixel. Under `wrap`, the rect holds a whole number of them.
vec2 fitted(vec2 frequency) { return p_wrap ? max(round(abs(frequency) * fx_size), 1.0) * sign(frequency) / fx_size : frequency; }
