#include "piece.glsl"

void main() { place_piece(fx_pixel, 1.2); }
