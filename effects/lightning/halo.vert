#include "piece.glsl"

void main() { place_piece(p_glow, 0.0); }
