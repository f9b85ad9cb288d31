// The coverage of a line at a distance from its middle. One thinner than a pixel keeps its light,
// or under pixel_art stays unbroken.
float band(float away, float radius) {
    if (FX_PIXEL_ART) return radius > 0.0 ? fx_cover(away - max(radius, 0.5)) : 0.0;
    return fx_cover(away - radius) - fx_cover(away + radius);
}

// The same, fading over the outer `softness` of its radius.
float soft_band(float away, float radius, float softness) {
    float fade = softness * radius, middle = radius - 0.5 * fade;
    if (FX_PIXEL_ART || softness <= 0.0) return band(away, middle);
    float reach = 0.5 * max(fade, 1.5 * fx_pixel);
    return smoothstep(-reach, reach, middle - away) - smoothstep(-reach, reach, -middle - away);
}
