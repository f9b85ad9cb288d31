group_uniforms Playback;
/** What moves the animation on. With Time, a clip that does not loop plays again and again. */
uniform int clock : hint_enum("Time", "Progress", "Particle Lifetime") = 0;
/** For the clock Progress: from the clip's start to its end. */
uniform float progress : hint_range(0.0, 1.0, 0.001) = 0.0;
/** For the other clocks: 0.1 is slow motion. */
uniform float speed = 1.0;
/** Its number, as the shader's first lines give it. */
uniform int clip : hint_range(0, LAST_CLIP) = 0;

group_uniforms Color;
/** Multiplies all but the emission. Six-way maps are of white smoke, so this is its colour. */
uniform vec4 tint : source_color = vec4(1.0);
#if defined(SIX_WAY) || defined(EMISSIVE)
uniform float emission_energy : hint_range(0.0, 16.0, 0.01) = 1.0;
#endif

group_uniforms Sheet;
// Row n has four texels. Of frame n: its x, y, width and height on the page; then where that lies in
// the untrimmed frame, and the size of that. Of clip n: its first frame, count, fps, and whether it loops.
// Of frame n again: its start and its length, in frames at that fps.
uniform sampler2D frame_table : filter_nearest, repeat_disable;
uniform sampler2D color_map : FILTER, repeat_disable;
#ifdef MOTION_SCALE
uniform sampler2D motion_map : FILTER, repeat_disable;
#endif
#ifdef SIX_WAY
uniform sampler2D six_way_a_map : FILTER, repeat_disable;
uniform sampler2D six_way_b_map : FILTER, repeat_disable;
#endif
#ifdef NORMAL_GREEN
uniform sampler2D normal_map : FILTER, repeat_disable;
#endif
#ifdef EMISSIVE
uniform sampler2D emissive_map : FILTER, repeat_disable;
#endif
/** Leave this as it is. By converting it, Godot shows whether it draws in linear light. */
uniform vec3 middle_grey : source_color = vec3(0.5);
group_uniforms;

// The two frames that are blended, and the share of the later one.
varying flat vec4 region_now;
varying flat vec4 trim_now;
varying flat vec4 region_next;
varying flat vec4 trim_next;
varying flat float share_next;

struct Moment {
	vec4 region_now;
	vec4 trim_now;
	vec4 region_next;
	vec4 trim_next;
	float share_next;
};

vec4 look_up(int column, int row) {
	return texelFetch(frame_table, ivec2(column, row), 0);
}

// `particle` is INSTANCE_CUSTOM: y is the age, z the animation's offset, and w the lifetime.
Moment moment_at(float time, vec4 particle) {
	vec4 timing = look_up(2, clamp(clip, 0, LAST_CLIP));
	float count = timing.y;
	float turns = progress;
	if (clock == 0) {
		turns = fract(speed * time * timing.z / count);
	} else if (clock == 2) {
		turns = speed * particle.y / max(particle.w, 1e-6) + particle.z;
	}
	float frame = (timing.w > 0.0 ? fract(turns) : clamp(turns, 0.0, 1.0)) * count;
#ifdef UNEVEN
	int found = 0;
	for (int stride = 2048; stride > 0; stride /= 2) {
		int later = min(found + stride, int(count) - 1);
		found = look_up(3, int(timing.x) + later).x <= frame ? later : found;
	}
	vec4 span = look_up(3, int(timing.x) + found);
	frame = float(found) + (frame - span.x) / span.y;
#endif
	frame = timing.w > 0.0 ? frame : min(frame, count - 1.0);
	int number = min(int(frame), int(count) - 1);
	int now = int(timing.x) + number;
	int next = int(timing.x) + (number + 1) % int(count);
	return Moment(look_up(0, now), look_up(1, now), look_up(0, next), look_up(1, next), frame - float(number));
}

// A place on the page, in a frame that has been moved along its motion vectors.
struct Tap {
	vec2 uv;
	vec4 region;
	float weight; // 0 in what was trimmed away
};

Tap tap_at(vec2 at, vec4 region, vec4 trim, float weight) {
	vec2 within = (clamp(at, 0.0, 1.0) * trim.zw - trim.xy) / region.zw;
	bool is_stored = all(lessThanEqual(abs(within - 0.5), vec2(0.5001)));
	vec4 on_page = region / PAGE.xyxy;
	return Tap(on_page.xy + within * on_page.zw, on_page, is_stored ? weight : 0.0);
}

// `slopes` are the derivatives of the place before it was moved, which pick the mipmap.
vec4 read(sampler2D map, Tap tap, vec4 slopes) {
	vec2 margin = 0.5 / vec2(textureSize(map, 0));
	vec2 uv = min(max(tap.uv, tap.region.xy + margin), tap.region.xy + tap.region.zw - margin);
	return textureGrad(map, uv, slopes.xy, slopes.zw);
}

Tap moved_tap(vec2 at, vec4 region, vec4 trim, float weight, float frames, vec4 slopes) {
#ifdef MOTION_SCALE
	vec2 motion = 2.0 * read(motion_map, tap_at(at, region, trim, weight), slopes).rg - 1.0;
#ifdef CELL
	// In a grid, the vectors are shares of the cell.
	motion *= CELL / trim.zw;
#endif
	at -= frames * MOTION_SCALE * vec2(motion.x, -motion.y);
#endif
	return tap_at(at, region, trim, weight);
}

vec4 blend(sampler2D map, Tap now, Tap next, vec4 slopes) {
	return now.weight * read(map, now, slopes) + next.weight * read(map, next, slopes);
}

vec4 premultiplied(vec4 color) {
	return vec4(color.rgb * color.a, color.a);
}

vec3 decoded(vec3 srgb) {
	return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

// These two give the colour space that Godot draws in.
vec3 from_srgb(vec3 srgb) {
	return middle_grey.r < 0.4 ? decoded(srgb) : srgb;
}

vec3 from_linear(vec3 light) {
	vec3 srgb = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
	return middle_grey.r < 0.4 ? light : srgb;
}

struct Surface {
	vec3 albedo; // premultiplied
	float alpha;
	vec3 emission;
	// With six-way maps: the linear light from the right, top and front, and from the other sides.
	// With a normal map, the first is the normal.
	vec3 positive;
	vec3 negative;
	float ambient; // the mean of the six, or else 1
};

// `fade` is the colour of the vertex or the particle.
Surface surface_at(vec2 at, vec4 fade) {
	vec4 slopes = vec4(dFdx(at), dFdy(at)) * (trim_now.zw / PAGE).xyxy;
	Tap now = moved_tap(at, region_now, trim_now, 1.0 - share_next, share_next, slopes);
	Tap next = moved_tap(at, region_next, trim_next, share_next, share_next - 1.0, slopes);
#ifdef PREMULTIPLIED
	vec4 color = blend(color_map, now, next, slopes);
#else
	vec4 color = now.weight * premultiplied(read(color_map, now, slopes))
			+ next.weight * premultiplied(read(color_map, next, slopes));
#endif
	// Light beyond what alpha covers is converted apart.
	vec3 covered = min(color.rgb, vec3(color.a));
	vec3 shown = from_srgb(covered / max(color.a, 1e-6)) * color.a + from_srgb(color.rgb) - from_srgb(covered);
	Surface surface = Surface(shown, color.a, vec3(0.0), vec3(0.0, 0.0, 1.0), vec3(0.0), 1.0);

#ifdef SIX_WAY
	vec4 a_now = read(six_way_a_map, now, slopes);
	vec4 a_next = read(six_way_a_map, next, slopes);
	vec4 b_now = read(six_way_b_map, now, slopes);
	vec4 b_next = read(six_way_b_map, next, slopes);
	surface.alpha = now.weight * a_now.a + next.weight * a_next.a;
	float later = next.weight * a_next.a / max(surface.alpha, 1e-6);
	vec3 a = decoded(mix(a_now.rgb, a_next.rgb, later));
	vec3 b = decoded(mix(b_now.rgb, b_next.rgb, later));
	surface.positive = vec3(a.rg, b.b);
	surface.negative = vec3(b.rg, a.b);
	surface.ambient = max(dot(a + b, vec3(1.0 / 6.0)), 1e-4);
	surface.albedo = from_linear(vec3(surface.ambient)) * surface.alpha;
	// The mask says how bright the emission is, and the colour gives its hue.
	vec3 hue = decoded(color.rgb);
	hue /= max(max(hue.r, hue.g), max(hue.b, 1e-6));
	surface.emission = from_linear(hue * (now.weight * b_now.a + next.weight * b_next.a));
#endif
#ifdef NORMAL_GREEN
	vec3 normal = 2.0 * blend(normal_map, now, next, slopes).rgb - (now.weight + next.weight);
	normal.y *= NORMAL_GREEN;
	// Block compression may have left out z.
	surface.positive = vec3(normal.xy, sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0)));
#endif
#ifdef EMISSIVE
	surface.emission = from_srgb(blend(emissive_map, now, next, slopes).rgb);
#ifndef SIX_WAY
	surface.emission = min(surface.emission, shown);
	surface.albedo -= surface.emission;
#endif
#endif

	surface.albedo *= premultiplied(tint * fade).rgb;
	surface.alpha *= tint.a * fade.a;
#if defined(SIX_WAY) || defined(EMISSIVE)
	surface.emission *= emission_energy * tint.a * fade.a;
#endif
	return surface;
}

#if defined(SIX_WAY) || defined(NORMAL_GREEN)
#define LIT
varying vec3 positive;
varying vec3 negative;
varying float ambient;
varying vec3 sprite_right;
varying vec3 sprite_up;

// The direction in which `coordinate` grows across the surface, however that is turned or mirrored.
vec3 direction_of(float coordinate, float other, vec3 position) {
	float side = sign(dFdx(coordinate) * dFdy(other) - dFdy(coordinate) * dFdx(other));
	return normalize(dFdx(position) * dFdy(other) - dFdy(position) * dFdx(other)) * side;
}

// The light that the surface gives for a light in this direction: x right, y up and z to the front.
float response(vec3 to_light, vec3 from_positive, vec3 from_negative) {
#ifdef SIX_WAY
	return dot(to_light * to_light, mix(from_negative, from_positive, step(0.0, to_light)));
#else
	return max(dot(to_light, from_positive), 0.0);
#endif
}
#endif
