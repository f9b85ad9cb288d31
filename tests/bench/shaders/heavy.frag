// 576 trigonometric steps a pixel: the time goes to the shader alone.
void mainImage(out vec4 color, in vec2 pixel) {
    vec3 ray = normalize(vec3((pixel - 0.5 * iResolution.xy) / iResolution.y, 1.0));
    vec3 point = vec3(0.0, 0.0, iTime);
    float light = 0.0;
    for (int i = 0; i < 96; i++) {
        vec3 at = point;
        float weight = 1.0, away = 0.0;
        for (int octave = 0; octave < 6; octave++) {
            away += weight * abs(dot(sin(at), cos(at.yzx)));
            at = at * 1.9 + 0.7;
            weight *= 0.5;
        }
        light += exp(-away * 3.0) * 0.05;
        point += ray * (0.03 + 0.05 * away);
    }
    color = vec4(light * vec3(1.0, 0.6, 0.3), 1.0);
}
