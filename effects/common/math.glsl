const float PI = 3.14159265359;
const float TAU = 6.28318530718;

// Clockwise on screen, where y is down.
vec2 turned(vec2 point, float angle) {
    float c = cos(angle), s = sin(angle);
    return vec2(c * point.x - s * point.y, s * point.x + c * point.y);
}

// Rec. 709 weights.
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
