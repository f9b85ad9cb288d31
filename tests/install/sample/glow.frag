#include "tint.glsl"

void main() {
    gl_FragColor = vec4(TINT, 1.0);
}
