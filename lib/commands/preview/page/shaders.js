// The GLSL that shows a sheet: as stored, blended along its motion vectors, or lit by its maps.
/* exported SAMPLERS, VERTEX_SHADER, FRAGMENT_SHADER */
"use strict";

// The names in a Page that the shader reads, and its samplers for them.
const SAMPLERS = Object.entries({
  "color": "sheet", "motion": "motion", "six-way-a": "six_way_a", "six-way-b": "six_way_b",
  "normal": "normal", "emissive": "emissive",
});

const VERTEX_SHADER = `#version 300 es
uniform vec4 to, from;
uniform vec2 target;
out vec2 at;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  at = from.xy + corner * from.zw;
  gl_Position = vec4(((to.xy + corner * to.zw) / target * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}`;

// A pixel is the mean of the texels under it, which keeps an enlarged picture sharp.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2D sheet, motion, six_way_a, six_way_b, normal, emissive;
uniform bool has_motion, has_six_way_a, has_emissive, is_map, is_lit, is_blended;
// For each of those: its texture's corner in the image, and the image's size.
uniform vec4 sheet_part, motion_part, six_way_a_part, six_way_b_part, normal_part, emissive_part;
uniform vec4 to, from, bounds, tile;
uniform vec3 shades[2], light;
uniform vec2 page, travel;
uniform float square, weight, green_up;
in vec2 at;
out vec4 color;
const float AMBIENT = 0.05;

// A map may be smaller than the page.
vec4 read(highp sampler2D map, vec4 part, vec2 place) {
  vec2 size = vec2(textureSize(map, 0)), scale = part.zw / page;
  vec2 texel = min(max(place * scale, from.xy * scale + 0.5), (from.xy + from.zw) * scale - 0.5);
  texel = clamp(texel - part.xy, vec2(0.5), size - 0.5);
  return is_blended ? textureLod(map, texel / size, 0.0) : texelFetch(map, ivec2(texel), 0);
}

vec3 decoded(vec3 srgb) {
  return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 encoded(vec3 c) {
  return mix(12.92 * c, 1.055 * pow(max(c, 1e-9), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec4 lit(vec4 stored, vec2 place) {
  vec3 emission = has_emissive ? read(emissive, emissive_part, place).rgb : vec3(0);
  if (!has_six_way_a) {
    // Without an emissive map, light beyond what alpha covers is taken for emission.
    if (!has_emissive) emission = max(stored.rgb - stored.a, 0.0);
    vec3 albedo = decoded(max(stored.rgb - emission, 0.0) / max(stored.a, 1e-3));
    vec3 outward = (2.0 * read(normal, normal_part, place).xyz - 1.0) * vec3(1, green_up, 1);
    float facing = max(dot(normalize(outward), light), 0.0);
    return vec4(encoded(albedo * (AMBIENT + facing)) * stored.a + emission, stored.a);
  }
  vec4 a = read(six_way_a, six_way_a_part, place), b = read(six_way_b, six_way_b_part, place);
  vec3 positive = decoded(vec3(a.rg, b.b)), negative = decoded(vec3(b.rg, a.b));
  float level = dot(light * light, mix(negative, positive, step(0.0, light)));
  level += AMBIENT * dot(positive + negative, vec3(1.0 / 6.0));
  // The mask says how bright the emission is, and the colour gives its hue.
  vec3 hue = decoded(stored.rgb);
  if (!has_emissive) emission = encoded(b.a * hue / max(max(hue.r, hue.g), max(hue.b, 1e-6)));
  return vec4(encoded(vec3(level)) * a.a + emission, a.a);
}

vec4 shade(vec2 place) {
  if (is_map) return vec4(read(sheet, sheet_part, place).rgb, 1);
  if (is_blended && has_motion) {
    place -= (2.0 * read(motion, motion_part, place).rg - 1.0) * vec2(1, -1) * travel;
    place = clamp(place, bounds.xy, bounds.xy + bounds.zw);
    if (place != clamp(place, from.xy, from.xy + from.zw)) return vec4(0);
  }
  vec4 stored = read(sheet, sheet_part, place);
  return is_lit ? lit(stored, place) : stored;
}

void main() {
  if (square > 0.0) {
    ivec2 cell = ivec2(at / square);
    color = vec4(shades[(cell.x + cell.y) & 1], 1);
    return;
  }
  if (any(lessThan(at, tile.xy)) || any(greaterThanEqual(at, tile.xy + tile.zw))) discard;
  vec2 span = from.zw / to.zw;
  float taps = clamp(ceil(span.x - 0.01), 1.0, 6.0);
  color = vec4(0);
  for (float y = 0.5; y < taps; y++)
    for (float x = 0.5; x < taps; x++) color += shade(at + (vec2(x, y) / taps - 0.5) * span);
  color *= weight / (taps * taps);
}`;
