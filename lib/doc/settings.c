/* The document's own keys, and its vars. */
#include "doc/build.h"

#include "base/limits.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_VARS = 4096 };

static const char *const loop_names[] = {"false", "true", "crossfade", NULL};
static const char *const tile_names[] = {"false", "x", "y", "true", NULL};
static const char *const space_names[] = {"srgb", "linear", NULL};

#define KEY(m) FXB_FIELD(struct fxb_settings, m)
const struct fxb_field fxb_document_fields[] = {
    {KEY(version), .def = "1", .min = 1, .max = FXB_DOCUMENT_VERSION,
     .doc = "Format version. A newer one is refused."},
    {.key = "$schema",
     .offset = offsetof(struct fxb_settings, schema),
     .type = FXB_FIELD_STRING,
     .doc = "For editors: where the output of `fxbake schema` lies."},
    {KEY(description), .doc = "One line about the document."},
    {KEY(name), .flag = true, .def_doc = "the file's stem",
     .doc = "Prefix of frame and animation names."},
    {KEY(extends), .schema = "preset", .doc = "A preset or path to start from."},
    {FXB_ARRAY_FIELD(struct fxb_settings, size), .def = "[256, 256]", .min = 1, .max = FXB_MAX_SIDE,
     .doc = "Width and height of the canvas, in pixels; or \"@name\" of an image layer, for its "
            "frames' size."},
    {KEY(density), .flag = true, .def = "1", .min = 0.01, .max = 64,
     .doc = "Renders the same picture at this many times the pixels."},
    {KEY(pixel_art), .flag = true, .def = "false",
     .doc = "Hard edges, nearest sampling and whole-pixel positions; density repeats pixels."},
    {KEY(duration), .flag = true, .def = "1", .min = 0, .max = 1e9,
     .doc = "Length in seconds; there are round(duration x fps) frames, at least 1."},
    {KEY(frames), .min = 1, .max = FXB_MAX_FRAMES,
     .doc = "Length in frames, in place of duration; or \"@name\" of an image layer, for as many "
            "as it has."},
    {KEY(fps), .flag = true, .def = "30",
     .doc = "Frames per second: a number, or a fraction such as \"30000/1001\"."},
    {KEY(start), .flag = true, .def = "0", .min = -1e6, .max = 1e6,
     .doc = "Time of frame 0, in seconds."},
    {FXB_CHOICE_FIELD(struct fxb_settings, loop, loop_names), .flag = true, .def = "false",
     .doc = "true: effects snap their rates so that the last frame leads into the first. "
            "crossfade: anything loops, by fading into itself."},
    {FXB_CHOICE_FIELD(struct fxb_settings, tile, tile_names), .flag = true, .def = "false",
     .doc = "Layers, filters and particles wrap round the canvas, along x, y or both, so that it "
            "has no seam."},
    {KEY(background), .schema = "color", .flag = true, .def_doc = "transparent",
     .doc = "Colour under all layers."},
    {FXB_CHOICE_FIELD(struct fxb_settings, color_space, space_names), .flag = true,
     .def = "\"srgb\"", .doc = "Blend encoded values, as 2D engines do, or linear light."},
    {KEY(supersample), .flag = true, .def = "1", .min = 1, .max = 8,
     .doc = "Samples per pixel along each axis."},
    {KEY(motion_blur), .flag = true, .def = "1", .min = 1, .max = 256,
     .doc = "Samples in time, spread over each frame's length."},
    {KEY(seed), .flag = true, .def = "0", .doc = "Seed of all randomness."},
    {KEY(vars), .schema = "object", .doc = "Named values of any type, which may be animated."},
    {KEY(variants), .schema = "object",
     .doc = "Clips by name, each an object of NAME: VALUE as for --set."},
    {KEY(sweep), .schema = "sweep", .doc = "A clip for each of evenly spaced values of one name."},
    {KEY(layers), .schema = "layers", .doc = "What is drawn, from bottom to top."},
    {KEY(outputs), .schema = "outputs", .doc = "What a bake without -o writes."},
    {0},
};

const struct fxb_field fxb_override_fields[] = {
    {FXB_ARRAY_FIELD(struct fxb_settings, size), .flag = true, .min = 1, .max = FXB_MAX_SIDE,
     .doc = "Pixels of a frame. A document with a size of its own is scaled to fit; for any other "
            "source, this is the canvas."},
    {.key = "canvas",
     .type = FXB_FIELD_INTS,
     .count = 2,
     .flag = true,
     .min = 1,
     .max = FXB_MAX_SIDE,
     .doc = "Replaces the document's size, and leaves its layers as they are."},
    {KEY(frames), .flag = true, .min = 1, .max = FXB_MAX_FRAMES,
     .doc = "How many frames. They span the whole duration, unless the source has none or --fps "
            "is given."},
    {0},
};

static bool define_vars(const struct fxb_scope *scope, const struct fxb_json *vars,
                        struct fxb_error *err)
{
    if (!vars)
        return true;
    if (!fxb_json_expect(vars, FXB_JSON_OBJECT, err))
        return false;
    if (vars->count > MOST_VARS)
        return fxb_json_reject(err, vars, "there are more than the limit of %d vars", MOST_VARS);
    for (int i = 0; i < vars->count; i++) {
        const char *name = vars->items[i]->key;
        if (fxb_name_is_reserved(name) || !strcmp(name, "width") || !strcmp(name, "height"))
            return fxb_json_reject_key(err, vars->items[i],
                                       "expressions already use this name; choose another");
        fxb_scope_define(scope, name, vars->items[i], NULL);
    }
    return true;
}

static bool count_frames(const struct fxb_build *build, struct fxb_settings *settings,
                         struct fxb_error *err)
{
    const struct fxb_json *duration = fxb_json_given(build->json, "duration");
    if (settings->frames && duration)
        return fxb_json_reject_key(err, duration, "give \"duration\" or \"frames\", not both");
    const double frames =
        settings->frames ? settings->frames : fxb_frames_in(settings->duration, settings->fps);
    if (frames > FXB_MAX_FRAMES && !build->format.frames)
        return fxb_json_reject(err, duration ? duration : build->json,
                               "%.0f frames pass the limit of %d frames", frames, FXB_MAX_FRAMES);
    settings->frames = (int)fmin(frames, INT_MAX);
    return true;
}

bool fxb_settings_parse(struct fxb_build *build, struct fxb_error *err)
{
    struct fxb_arena *arena = build->arena;
    struct fxb_settings *settings = &build->scene->settings;
    struct fxb_scope *scope = fxb_scope_create(build->load);
    build->scope = scope;
    /* The keys may use vars, but only those that need no clock and no canvas. */
    const struct fxb_json *keys = build->json;
    if (!define_vars(scope, fxb_json_given(build->json, "vars"), err) ||
        !fxb_settings_measure(build, &keys, err) ||
        !fxb_fields_parse_in(scope, fxb_document_fields, keys, settings, err) ||
        !count_frames(build, settings, err))
        return false;
    memcpy(settings->frame_size, settings->size, sizeof settings->size);
    settings->authored_fps = settings->fps;
    if (!fxb_format_apply(&build->format, build->json, settings, err))
        return false;
    settings->duration = settings->frames / fxb_rate_number(settings->fps);
    int pixels[2];
    if (!fxb_document_pixels(settings, 1, pixels, err)) {
        const struct fxb_json *size = fxb_json_get(build->json, "size");
        return fxb_json_blame(err, build->format.size ? build->format.size
                                   : size             ? size
                                                      : build->json);
    }

    build->scene->clock = (struct fxb_clock){
        .first = settings->start,
        .duration = settings->duration,
        .fps = fxb_rate_number(settings->fps),
        .repeats = settings->loop != FXB_LOOP_OFF,
        .is_blurred = settings->motion_blur > 1,
        .frame_zero = settings->start,
        .period = settings->loop == FXB_LOOP_ON ? settings->duration : 0,
    };
    scope->clock = &build->scene->clock;
    scope->seed = (uint32_t)settings->seed;
    fxb_scope_define(scope, "width", NULL, fxb_value_number(arena, settings->size[0]));
    fxb_scope_define(scope, "height", NULL, fxb_value_number(arena, settings->size[1]));
    return true;
}
