// A soft, lopsided blob that moves, grows and changes colour, so that no two frames, and no
// flipped or shifted frame, look alike. At half a second there is nothing, for a blank frame.
precision highp float;
uniform vec2 u_resolution;
uniform float u_time;

void main() {
    vec2 p = gl_FragCoord.xy / u_resolution.y;
    vec2 away = p - vec2(0.3 + 0.8 * u_time, 0.35 + 0.3 * u_time);
    float radius = 0.2 + 0.12 * u_time;
    float alpha = 1.0 - smoothstep(0.4 * radius, radius, length(away * vec2(0.8, 1.0 + away.x)));
    float shown = step(0.01, abs(u_time - 0.5));
    gl_FragColor = vec4(1.0 - 0.7 * u_time, 0.5 + 1.5 * away.y, u_time, 0.9 * alpha * shown);
}
