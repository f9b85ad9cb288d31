/* A whole frame: its background, samples in space and time, crossfades, and its encodings. */
#include "render/plan.h"

#include "params/supply.h"

#include <math.h>

/* A node that draws one of the renderer's own sources. */
struct plain_node {
    struct fxb_node node;
    struct fxb_frame_context frame;
    struct fxb_node *input;
    double color[4];
    struct fxb_finish finish;
    double number; /* of a frame that is sampled */
    int samples;   /* along each axis; 0 for the nearest */
};

enum kind { BACKGROUND = -1, MEAN = -2, RESIZE = -3, MATTE = -4, ENCODE = -5 };

struct fxb_node fxb_node_start(const struct fxb_frame_context *frame, int width, int height,
                               const double *numbers, size_t count, bool needs_time,
                               bool is_constant)
{
    const double form[] = {width,
                           height,
                           frame->plane,
                           frame->moves,
                           frame->density,
                           is_constant,
                           needs_time ? frame->time : 0,
                           needs_time ? frame->nominal : 0};
    const uint64_t key =
        fxb_hash(numbers, count * sizeof *numbers,
                 fxb_hash(form, sizeof form, fxb_look_hash(frame->look, frame->player->serial)));
    return (struct fxb_node){key, is_constant, width, height, .precision = frame->look.precision};
}

/* NULL if there is such a node already, which *out then is. */
static struct plain_node *add_plain(const struct fxb_frame_context *frame, struct fxb_node start,
                                    struct fxb_node *base, struct fxb_node *input,
                                    bool (*draw)(struct fxb_node *, struct fxb_canvas *,
                                                 struct fxb_error *),
                                    struct fxb_node **out)
{
    const uint64_t parts[] = {base ? base->key : 0, input ? input->key : 0};
    start.key = fxb_hash(parts, sizeof parts, start.key);
    *out = fxb_graph_find(frame->graph, &start);
    if (*out)
        return NULL;
    struct plain_node *plain = FXB_NEW(frame->graph->arena, struct plain_node, 1);
    *plain = (struct plain_node){start, *frame, .input = input};
    plain->node.base = base;
    plain->node.inputs = &plain->input;
    plain->node.input_count = 1;
    plain->node.draw = draw;
    *out = fxb_graph_add(frame->graph, &plain->node);
    return plain;
}

struct fxb_look fxb_look_in(const struct fxb_frame_context *frame, const struct fxb_scene *scene)
{
    struct fxb_look look = frame->look;
    look.is_linear =
        scene->settings.color_space == FXB_SPACE_LINEAR && fxb_plane_is_light(frame->plane);
    look.is_pixel_art = scene->has_hard_edges;
    look.tiles = 0;
    return look;
}

static double time_of(const struct fxb_scene *scene, double number)
{
    return scene->settings.start + number * scene->settings.fps.den / scene->settings.fps.num;
}

static bool is_constant(const struct fxb_frame_context *frame)
{
    return frame->scene->is_constant && !frame->turns;
}

static bool has_background(const struct fxb_frame_context *frame)
{
    return frame->scene->background && frame->plane == FXB_PLANE_COLOR && !frame->omits_background;
}

bool fxb_background_at(const struct fxb_frame_context *frame, double color[4],
                       struct fxb_error *err)
{
    color[0] = color[1] = color[2] = color[3] = 0;
    if (has_background(frame) && !fxb_value_at(frame->scene->background, frame->time, color, err))
        return false;
    fxb_color_encode(color, FXB_ENCODING_WORKING, frame->look.is_linear);
    return true;
}

static bool fill(struct plain_node *plain, struct fxb_canvas *canvas, enum fxb_blend blend,
                 struct fxb_error *err)
{
    const struct fxb_draw_source source = fxb_source_solid(plain->node.graph->arena, plain->color);
    return fxb_canvas_draw(canvas, &source, fxb_canvas_state(canvas, plain->frame.look, blend),
                           NULL, err);
}

static bool draw_background(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err)
{
    return fill((struct plain_node *)node, canvas, FXB_BLEND_UNDER, err);
}

static bool plan_instant(const struct fxb_frame_context *frame, int width, int height,
                         struct fxb_node **out, struct fxb_error *err)
{
    const struct fxb_scene *scene = frame->scene;
    const struct fxb_rect canvas = {0, 0, scene->settings.size[0], scene->settings.size[1]};
    struct fxb_frame_context own = *frame;
    own.density = frame->moves ? frame->density : width / canvas.width;
    double form[5] = {BACKGROUND};
    const struct fxb_view view = {width, height, fxb_affine_fit(canvas, width, height)};
    own.solo = NULL;
    own.omits_background = false;
    if (!(frame->solo ? fxb_plan_solo(&own, frame->solo, view, out, err)
                      : fxb_plan_layers(&own, scene->layers, scene->layer_count, view, out, err)) ||
        !fxb_background_at(frame, form + 1, err))
        return false;
    if (!has_background(frame))
        return true;
    struct plain_node *plain =
        add_plain(frame, fxb_node_start(frame, width, height, form, 5, false, is_constant(frame)),
                  *out, NULL, draw_background, out);
    for (int i = 0; plain && i < 4; i++)
        plain->color[i] = form[i + 1];
    return true;
}

/* Each sample has a graph of its own, so that their number does not weigh on memory. */
static bool add_sample(struct fxb_frame_context frame, double weight, struct fxb_canvas *sum,
                       struct fxb_error *err)
{
    frame.graph = fxb_graph_create(sum->device);
    struct fxb_node *root = NULL;
    struct fxb_texture *sample = NULL;
    bool ok = plan_instant(&frame, sum->width, sum->height, &root, err);
    fxb_graph_prepare(&root, ok, true);
    ok = ok && fxb_node_run(root, frame.graph->arena, &sample, err);
    if (ok && sample) {
        /* The shader adds, since not every device blends into floats. */
        struct fxb_texture *next = fxb_texture_take_like(sum->texture);
        const struct fxb_draw_source source =
            fxb_source_accumulate(frame.graph->arena, sum->texture, sample, weight, frame.look);
        const struct fxb_draw_state state =
            fxb_state_filling(fxb_destination_of(next, FXB_ENCODING_WORKING), frame.look,
                              (struct fxb_rect){0, 0, sum->width, sum->height});
        ok = fxb_draw(sum->device, &source, &state, err);
        fxb_texture_swap(&sum->texture, next);
    }
    fxb_graph_free(frame.graph);
    return ok;
}

static bool draw_mean(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err)
{
    const struct plain_node *plain = (struct plain_node *)node;
    struct fxb_frame_context frame = plain->frame;
    const struct fxb_settings *settings = &frame.scene->settings;
    const int samples = settings->motion_blur;
    const bool fades = settings->loop == FXB_LOOP_CROSSFADE;
    canvas->texture =
        fxb_texture_clear(fxb_texture_take(canvas->device, canvas->width, canvas->height,
                                           samples > 2 ? FXB_PRECISION_FLOAT : canvas->precision));
    /* A crossfade starts as the frames that follow the last, and ends as the last. */
    const double share = fades ? fmin(fmax(plain->number / settings->frames, 0), 1) : 1;
    for (int lap = 0; lap <= fades; lap++) {
        const double middle = plain->number + lap * settings->frames,
                     weight = (lap ? 1 - share : share) / samples;
        frame.nominal = plain->frame.nominal + lap * settings->duration;
        for (int i = 0; i < samples && weight > 0; i++) {
            frame.time = time_of(frame.scene, middle + (i + 0.5) / samples - 0.5);
            if (!add_sample(frame, weight, canvas, err))
                return false;
        }
    }
    return true;
}

static bool plan_samples(const struct fxb_frame_context *frame, double number, int width,
                         int height, struct fxb_node **out, struct fxb_error *err)
{
    const struct fxb_scene *scene = frame->scene;
    if (scene->is_constant ||
        (scene->settings.motion_blur == 1 && scene->settings.loop != FXB_LOOP_CROSSFADE))
        return plan_instant(frame, width, height, out, err);
    const double form[] = {MEAN, frame->solo ? frame->solo->slot : scene->slot,
                           frame->omits_background};
    struct plain_node *plain =
        add_plain(frame, fxb_node_start(frame, width, height, form, 3, true, false), NULL, NULL,
                  draw_mean, out);
    if (plain)
        plain->number = number;
    return true;
}

static bool draw_resized(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err)
{
    const struct plain_node *plain = (struct plain_node *)node;
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_texture *picture;
    bool ok = fxb_node_run(plain->input, arena, &picture, err);
    if (picture) {
        const struct fxb_draw_state state =
            fxb_canvas_state(canvas, plain->frame.look, FXB_BLEND_REPLACE);
        const struct fxb_draw_source source =
            plain->samples
                ? fxb_source_reduce(arena, picture, plain->samples, plain->frame.look)
                : fxb_source_copy(arena, picture,
                                  fxb_affine_fit(state.box, picture->width, picture->height), true);
        ok = fxb_canvas_draw(canvas, &source, state, node->finish, err);
    }
    fxb_arena_free(arena);
    return ok;
}

/* The samples of documents that use each other multiply, so those of a used one have a bound. */
static int samples_for(const struct fxb_player *player, const struct fxb_scene *scene, int width,
                       int height)
{
    const int fitting =
        fxb_device_describe(player->device)->max_side / (width > height ? width : height);
    double samples = scene->has_hard_edges ? 1 : fmin(scene->settings.supersample, fitting);
    const double most = fmax(4.0 * player->size[0] * player->size[1], 1 << 26);
    if (scene != player->scene)
        samples = fmin(samples, sqrt(most / width / height));
    return (int)fmax(samples, 1);
}

static bool plan_frame(const struct fxb_frame_context *frame, double number, int width, int height,
                       struct fxb_node **out, struct fxb_error *err)
{
    const struct fxb_settings *settings = &frame->scene->settings;
    const int samples = samples_for(frame->player, frame->scene, width, height);
    const int drawn[] = {settings->pixel_art ? settings->size[0] : width * samples,
                         settings->pixel_art ? settings->size[1] : height * samples};
    if (!plan_samples(frame, number, drawn[0], drawn[1], out, err))
        return false;
    if (!*out || (drawn[0] == width && drawn[1] == height))
        return true;
    struct plain_node *plain = add_plain(
        frame,
        fxb_node_start(frame, width, height, (double[]){RESIZE}, 1, false, is_constant(frame)),
        NULL, *out, draw_resized, out);
    if (plain)
        plain->samples = settings->pixel_art ? 0 : samples;
    return true;
}

static bool draw_encoded(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err)
{
    struct plain_node *plain = (struct plain_node *)node;
    const bool ok = fxb_canvas_finish(canvas, plain->frame.look, &plain->finish, err);
    plain->finish.is_done = false;
    return ok;
}

static struct plain_node *add_encoding(const struct fxb_frame_context *frame, struct fxb_node start,
                                       struct fxb_node *base, bool may_fuse, struct fxb_node **out)
{
    struct plain_node *plain = add_plain(frame, start, base, NULL, draw_encoded, out);
    if (plain) {
        plain->node.finish = &plain->finish;
        plain->node.may_fuse = may_fuse;
    }
    return plain;
}

struct fxb_node *fxb_plan_encoding(const struct fxb_frame_context *frame, struct fxb_node *base,
                                   int width, int height, enum fxb_encoding encoding,
                                   bool is_constant, bool may_fuse)
{
    struct fxb_node *node;
    const double form[] = {ENCODE, encoding};
    struct plain_node *plain =
        add_encoding(frame, fxb_node_start(frame, width, height, form, 2, false, is_constant), base,
                     may_fuse, &node);
    if (plain)
        plain->finish.encoding = encoding;
    return node;
}

static struct fxb_frame_context enter(const struct fxb_frame_context *outer,
                                      const struct fxb_scene *scene, double number, double nominal)
{
    struct fxb_frame_context frame = *outer;
    frame.scene = scene;
    frame.look = fxb_look_in(outer, scene);
    frame.time = time_of(scene, number);
    frame.nominal = time_of(scene, nominal);
    return frame;
}

bool fxb_plan_used(const struct fxb_frame_context *frame, const struct fxb_layer *layer, int width,
                   int height, enum fxb_encoding encoding, struct fxb_node **out,
                   struct fxb_error *err)
{
    const double number = fxb_layer_used_frame(layer, frame->time);
    const struct fxb_frame_context used =
        enter(frame, layer->used, number, fxb_layer_used_frame(layer, frame->nominal));
    if (!plan_frame(&used, number, width, height, out, err))
        return false;
    if (*out && encoding != FXB_ENCODING_WORKING)
        *out = fxb_plan_encoding(&used, *out, width, height, encoding, is_constant(&used), false);
    return true;
}

/* The picture in the middle of a frame of another shape, with the background beside it. */
static bool draw_matted(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err)
{
    struct plain_node *plain = (struct plain_node *)node;
    struct fxb_arena *arena = node->graph->arena;
    struct fxb_texture *picture;
    if (!fxb_node_run(plain->input, arena, &picture, err) ||
        !fill(plain, canvas, FXB_BLEND_REPLACE, err))
        return false;
    if (!picture)
        return true;
    const int left = (canvas->width - picture->width) / 2,
              top = (canvas->height - picture->height) / 2;
    const struct fxb_draw_source source =
        fxb_source_copy(arena, picture, fxb_affine_of(1, 1, -left, -top), true);
    struct fxb_draw_state state = fxb_canvas_state(canvas, plain->frame.look, FXB_BLEND_REPLACE);
    state.box = (struct fxb_rect){left, top, picture->width, picture->height};
    return fxb_canvas_draw(canvas, &source, state, NULL, err);
}

bool fxb_plan_output(const struct fxb_frame_context *outer, double number,
                     const struct fxb_destination *to, int count, struct fxb_node **out,
                     struct fxb_error *err)
{
    const struct fxb_frame_context frame = enter(outer, outer->player->scene, number, number);
    const int width = frame.player->size[0], height = frame.player->size[1];
    int size[2];
    fxb_document_picture(&frame.scene->settings, frame.player->size, size);
    struct fxb_node *top;
    if (!plan_frame(&frame, number, size[0], size[1], &top, err))
        return false;
    if (size[0] != width || size[1] != height) {
        struct plain_node *matte =
            add_plain(&frame,
                      fxb_node_start(&frame, width, height,
                                     (double[]){MATTE, frame.omits_background}, 2, true, false),
                      NULL, top, draw_matted, &top);
        if (matte && !fxb_background_at(&frame, matte->color, err))
            return false;
    }
    /* The last pass lays the picture over the background as it goes. */
    const struct plain_node *background =
        top && top->draw == draw_background ? (struct plain_node *)top : NULL;
    const double form[] = {ENCODE, to->framebuffer.id, 0};
    struct plain_node *plain = add_encoding(
        &frame, fxb_node_start(&frame, width, height, form, 3, true, is_constant(&frame)),
        background ? top->base : top, true, out);
    if (plain)
        plain->finish = (struct fxb_finish){
            .to = to, .count = count, .under = background ? background->color : NULL};
    return true;
}
