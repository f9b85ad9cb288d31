// Follows a whole shader whose main() has been renamed. Once llvmpipe's iterations are spent, every
// loop ends after its first, so a loop of two shows it.
#undef main
uniform int fx_zero;
layout(std430, binding = 0) buffer fx_guard { uint fx_culprit; };

void main() {
    fx_guarded_main();
    int fx_turn = fx_zero;
    while (fx_turn < 2) fx_turn++;
    if (fx_turn < 2) fx_culprit = FX_GUARD_ID;
}
