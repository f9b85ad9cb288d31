#include "pipeline/plan.h"

#include "base/path.h"
#include "doc/scene.h"
#include "pipeline/renderer.h"

#include <math.h>
#include <string.h>

/* A document as some of the outputs want it, and the part of it that is baked. */
struct rendition {
    const struct fxb_document *document;
    struct fxb_timing timing;
    int clip_count;
    struct fxb_plan_part part; /* without its clip */
    const struct fxb_output_spec **specs;
    int spec_count;
};

/* Of the `total` that a full bake has. */
static bool choose_frames(const struct fxb_job *job, int total, struct fxb_plan_part *part,
                          struct fxb_error *err)
{
    const struct fxb_settings *settings = &part->document->settings;
    part->first = 0;
    part->count = total;
    if (!isnan(job->request.at)) {
        const double frame =
            (job->request.at - settings->start) * settings->fps.num / settings->fps.den;
        /* 0.1 s at 30 fps is frame 3, though the product is not quite. */
        part->offset = fabs(frame - round(frame)) < 1e-6 ? round(frame) : frame;
        part->count = 1;
    }
    if (job->request.range) {
        if (job->range[1] >= total)
            return fxb_reject(err, "--range", "there is no frame %d", job->range[1]) ||
                   fxb_hint(err, "the frames are 0-%d", total - 1);
        part->first = job->range[0];
        part->count = job->range[1] - job->range[0] + 1;
    }
    if (job->request.shard) {
        const int64_t whole = part->count;
        const int before = (int)(whole * job->shard[0] / job->shard[1]);
        part->first += before;
        part->count = (int)(whole * (job->shard[0] + 1) / job->shard[1]) - before;
    }
    return true;
}

/* What a game loads is never replaced by a part of itself. */
static bool check_whole(const struct rendition *rendition, const struct fxb_output_spec *spec,
                        struct fxb_error *err)
{
    const struct fxb_output *output = &spec->output;
    const char *flag = NULL;
    if (rendition->part.count < rendition->document->settings.frames &&
        !(output->kind & (FXB_OUTPUT_SEQUENCE | FXB_OUTPUT_RAW)))
        flag = "--range";
    if (rendition->clip_count < rendition->document->clip_count &&
        output->kind == FXB_OUTPUT_SHEET && !strstr(output->path, "{clip}"))
        flag = "--clip";
    return !flag ||
           fxb_json_reject(err, spec->place, "%s would cut \"%s\" short", flag, output->path) ||
           fxb_hint(err, "give the part an output of its own with -o");
}

static bool read_own_specs(const struct fxb_job *job, struct fxb_plan *plan, struct fxb_error *err)
{
    if (job->choose_outputs)
        return job->choose_outputs(job, plan, err);
    const struct fxb_json *outputs = plan->document->settings.outputs;
    if (!outputs || !outputs->count)
        return job->task == FXB_TASK_VALIDATE ||
               fxb_reject(err, fxb_path_label(plan->source),
                          "there is nothing to write: no -o, no \"outputs\"") ||
               fxb_hint(err, "for example: fxbake bake %s -o sheet.png", plan->source);
    return fxb_output_specs_read(job, plan->load.arena, outputs, &plan->specs, err);
}

/* Paths are left out, since each machine has its own. */
static uint64_t inputs_of(const struct fxb_job *job, const struct fxb_plan *plan)
{
    uint64_t hash = fxb_hash_keys(job->document_keys);
    const struct fxb_source *piped = fxb_map_get(&plan->load.sources, "-");
    if (piped)
        hash += piped->hash;
    if (!fxb_is_path(plan->source))
        hash = fxb_hash_text(plan->source, hash);
    for (int i = 0; i < job->request.set.count; i++)
        hash = fxb_hash_text(job->request.set.items[i], hash);
    /* Only files that were read: the paths that a search finds differ from machine to machine. */
    for (int i = 0; i < plan->load.input_count; i++)
        if (plan->load.inputs[i]->size)
            hash = fxb_hash(&plan->load.inputs[i]->hash, sizeof hash, hash);
    return hash;
}

/* Some keys are measured on the canvas, which `size` has scaled and centred. */
static const struct fxb_output_spec *fit_spec(struct fxb_arena *arena,
                                              const struct fxb_output_spec *spec,
                                              const struct fxb_settings *settings)
{
    struct fxb_output_spec *fitted = FXB_NEW(arena, struct fxb_output_spec, 1);
    *fitted = *spec;
    struct fxb_output *output = &fitted->output;
    const double scale = fxb_document_scale(settings);
    for (int side = 0; side < 4; side++) {
        const int axis = side % 2;
        const double share = settings->size[axis] * scale / settings->frame_size[axis];
        const double margin = settings->frame_size[axis] * (1 - share) / 2;
        output->nine_slice[side] = (int)lround(output->nine_slice[side] * scale + margin);
        if (side < 2 && margin > 1e-6)
            output->pivot[axis] = 0.5 + (output->pivot[axis] - 0.5) * share;
    }
    output->normal_strength *= scale;
    return fitted;
}

static unsigned drawing_of(const struct fxb_scene *scene)
{
    unsigned drawing = 0;
    for (int i = 0; i < scene->all_count; i++) {
        const struct fxb_layer *layer = scene->all_layers[i];
        drawing |= layer->used ? drawing_of(layer->used) : 0;
        drawing |= layer->effect && layer->effect->quantizes ? FXB_DRAWS_BLOCKS : 0;
        drawing |= layer->has_state && layer->is_filter && layer->step_pass_count
                       ? FXB_DRAWS_FED_STATE
                       : 0;
        for (int j = 0; layer->has_state && j < layer->dependencies.link_count; j++) {
            const struct fxb_link *link = layer->dependencies.links[j];
            drawing |= link->layer && !link->is_state ? FXB_DRAWS_FED_STATE : 0;
        }
        for (int j = 0; j < layer->pass_count; j++) {
            const enum fxb_geometry geometry = layer->passes[j].pass->geometry;
            drawing |= geometry != FXB_GEOMETRY_RECT ? FXB_DRAWS_TRIANGLES : 0;
            drawing |= geometry == FXB_GEOMETRY_MESHES ? FXB_DRAWS_MESHES : 0;
        }
    }
    return drawing;
}

/* A part of a clip has the motion that it has in the whole. */
static void set_frames(const struct fxb_plan_part *part, int total,
                       struct fxb_clip_output *clip_output)
{
    struct fxb_clip_info *info = &clip_output->info;
    const double first = part->first + part->offset;
    const bool needs_neighbours =
        fxb_plane_is_in(FXB_PLANE_MOTION, clip_output->target.spec->output.pictures) &&
        part->count && part->count != total;
    info->first = part->first;
    info->count = part->count;
    info->has_before = needs_neighbours && (info->loop || first >= 1);
    info->has_after = needs_neighbours && (info->loop || first + part->count <= total - 1);
}

bool fxb_plan_retime(const struct fxb_job *job, struct fxb_plan_part *part, struct fxb_error *err)
{
    const struct fxb_timing *timing = part->timing;
    if (!choose_frames(job, timing->count, part, err))
        return false;
    const size_t size = (size_t)timing->count * sizeof *timing->frames;
    for (int i = 0; i < part->clip_output_count; i++) {
        struct fxb_clip_output *clip_output = &part->clip_outputs[i];
        struct fxb_clip_info *info = &clip_output->info;
        set_frames(part, timing->count, clip_output);
        info->total = timing->count;
        info->fps = timing->fps;
        info->starts = timing->starts ? timing->starts + part->first : NULL;
        info->inputs = fxb_hash(timing->frames, size, info->inputs);
        clip_output->version = fxb_hash(timing->frames, size, clip_output->version);
    }
    return true;
}

static bool find_layers(struct fxb_plan *plan, const struct fxb_clip *clip,
                        const struct fxb_output *output, struct fxb_clip_info *info,
                        struct fxb_error *err)
{
    for (int i = 0; i < output->source_count; i++)
        if (output->sources[i].layer &&
            !fxb_scene_read_layer(plan->load.arena, clip->scene, output->sources[i].layer,
                                  &info->layers[i], err))
            return false;
    return true;
}

static bool check_raw(const struct fxb_clip *clip, const struct fxb_output_spec *spec,
                      struct fxb_error *err)
{
    const struct fxb_scene *scene = clip->scene;
    const struct fxb_settings *settings = &scene->settings;
    const struct fxb_layer *layer = scene->layer_count == 1 ? scene->layers[0] : NULL;
    const bool is_alone = layer && layer->effect && !scene->background &&
                          settings->supersample == 1 && settings->motion_blur == 1 &&
                          settings->loop != FXB_LOOP_CROSSFADE;
    return spec->output.alpha != FXB_ALPHA_RAW || is_alone ||
           fxb_json_reject(err, spec->place,
                           "raw alpha is what one shader wrote, and this picture is a blend") ||
           fxb_hint(err, "use one layer, with no background, supersample, motion_blur or "
                         "crossfade; or combine layers with channels");
}

static bool add_clip_output(const struct fxb_job *job, struct fxb_plan *plan,
                            const struct rendition *rendition, struct fxb_plan_part *part,
                            const struct fxb_output_spec *spec, struct fxb_error *err)
{
    const struct fxb_clip *clip = part->clip;
    const struct fxb_document *document = rendition->document;
    const struct fxb_settings *settings = &document->settings;
    int size[2];
    if (!fxb_document_pixels(settings, spec->output.density, size, err))
        return spec->is_own && fxb_json_blame(err, spec->place);

    /* A clip's file among the document's own has one name, whichever clips are baked with it. */
    const struct fxb_path_names names = {
        settings->name, clip->name, document->folder, clip->animation,
        .is_one_of_many = (spec->is_own ? document->clip_count : rendition->clip_count) > 1};
    struct fxb_clip_output *clip_output =
        FXB_APPEND(plan->load.arena, part->clip_outputs, part->clip_output_count);

    clip_output->target = fxb_output_target_make(job, plan->load.arena, spec, &names);
    const uint64_t inputs = fxb_hash_text(clip->name, plan->inputs);
    const double frames[] = {part->offset, settings->frames, size[0], size[1]};
    clip_output->version = fxb_hash_text(FXB_VERSION, inputs + spec->keys_hash);
    clip_output->info = (struct fxb_clip_info){
        .name = clip->animation,
        .width = size[0],
        .height = size[1],
        .density = settings->density * spec->output.density,

        .total = isnan(job->request.at) ? settings->frames : 1,
        .fps = settings->fps,
        .loop = settings->loop != FXB_LOOP_OFF,
        .is_pixel_art = settings->pixel_art,
        .tiles = settings->tile,
        .is_swept = clip->is_swept,
        .swept = clip->swept,
        .maps = fxb_clip_maps(clip),
        .drawing = drawing_of(clip->scene),
        .inputs = fxb_hash(frames, sizeof frames, inputs),
    };
    set_frames(part, settings->frames, clip_output);
    return find_layers(plan, clip, &spec->output, &clip_output->info, err) &&
           check_raw(clip, spec, err);
}

static bool add_clip_outputs(const struct fxb_job *job, struct fxb_plan *plan,
                             const struct fxb_overrides *overrides, struct rendition *rendition,
                             struct fxb_error *err)
{
    const struct fxb_document *document = rendition->document;
    for (int i = 0; i < document->clip_count; i++)
        rendition->clip_count += fxb_clip_is_wanted(overrides, &document->clips[i]);
    rendition->part.document = document;
    if (!choose_frames(job, document->settings.frames, &rendition->part, err))
        return false;
    plan->frames += (int64_t)rendition->clip_count * rendition->part.count;
    for (int i = 0; i < rendition->spec_count; i++) {
        const struct fxb_output_spec *spec = rendition->specs[i];
        if (spec->is_own && !check_whole(rendition, spec, err))
            return false;
        rendition->specs[i] = fit_spec(plan->load.arena, spec, &document->settings);
    }
    for (int i = 0; i < document->clip_count; i++) {
        const struct fxb_clip *clip = &document->clips[i];
        if (!fxb_clip_is_wanted(overrides, clip))
            continue;
        struct fxb_plan_part *part = FXB_APPEND(plan->load.arena, plan->parts, plan->part_count);
        *part = rendition->part;
        part->clip = clip;
        if (rendition->timing.trims_blank || rendition->timing.spacing != FXB_SPACING_EVEN) {
            part->timing = FXB_NEW(plan->load.arena, struct fxb_timing, 1);
            *part->timing = rendition->timing;
        }
        for (int j = 0; j < rendition->spec_count; j++)
            if (!add_clip_output(job, plan, rendition, part, rendition->specs[j], err))
                return false;
    }
    return true;
}

/* --grid counts as --frames, for all outputs. */
struct fxb_overrides fxb_job_overrides(const struct fxb_job *job, struct fxb_arena *arena)
{
    const struct fxb_request *request = &job->request;
    const struct fxb_json *keys = job->document_keys,
                          *grid = fxb_json_get(job->output_keys, "grid");
    if (grid && !fxb_json_get(keys, "frames")) {
        const int count = (int)(grid->items[0]->number * grid->items[1]->number);
        keys = fxb_json_with(arena, keys, "frames", fxb_frames_json(arena, count, grid));
    }
    return (struct fxb_overrides){.keys = keys,
                                  .sets = request->set.items,
                                  .set_count = request->set.count,
                                  .clips = request->clip.items,
                                  .clip_count = request->clip.count};
}

/* The document is read again for each size and length that its outputs ask for. */
static bool add_renditions(const struct fxb_job *job, struct fxb_plan *plan,
                           struct fxb_overrides overrides, struct fxb_error *err)
{
    struct fxb_arena *arena = plan->load.arena;
    struct fxb_map known = {0};
    struct rendition **renditions = NULL;
    int count = 0;
    for (int i = 0; i < plan->specs.count; i++) {
        const struct fxb_output_spec *spec = &plan->specs.items[i];
        const struct fxb_output *output = &spec->output;
        overrides.size = fxb_json_get(overrides.keys, "size") ? NULL : spec->size;
        overrides.frames = fxb_json_get(overrides.keys, "frames") ? NULL : spec->frames;
        const char *key =
            fxb_format(arena, "%d %d %d %d %d", overrides.size ? output->size[0] : 0,
                       overrides.size ? output->size[1] : 0, overrides.frames ? output->frames : 0,
                       output->trim_blank, output->spacing);
        struct rendition *rendition = fxb_map_get(&known, key);
        if (!rendition) {
            rendition = *FXB_APPEND(arena, renditions, count) = FXB_NEW(arena, struct rendition, 1);
            rendition->document = plan->document;
            rendition->timing = (struct fxb_timing){
                output->trim_blank && isnan(job->request.at), output->spacing,
                .keeps_count = spec->frames || fxb_json_get(overrides.keys, "frames")};
            fxb_map_put(&known, arena, key, rendition);
            if ((overrides.size || overrides.frames) &&
                !fxb_document_load(&plan->load, plan->source, &overrides, &rendition->document,
                                   err))
                return false;
        }
        *FXB_APPEND(arena, rendition->specs, rendition->spec_count) = spec;
    }
    for (int i = 0; i < count; i++)
        if (!add_clip_outputs(job, plan, &overrides, renditions[i], err))
            return false;
    return count || add_clip_outputs(job, plan, &overrides,
                                     &(struct rendition){.document = plan->document}, err);
}

bool fxb_plan_make(const struct fxb_job *job, const struct fxb_output_specs *given,
                   const char *source, struct fxb_plan **out, struct fxb_error *err)
{
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_plan *plan = *out = FXB_NEW(arena, struct fxb_plan, 1);
    *plan = (struct fxb_plan){.load = {.arena = arena}, .source = source, .specs = *given};
    const struct fxb_overrides overrides = fxb_job_overrides(job, arena);
    if (!fxb_document_load(&plan->load, source, &overrides, &plan->document, err) ||
        (!given->count && !read_own_specs(job, plan, err)))
        return false;
    plan->inputs = inputs_of(job, plan);
    return add_renditions(job, plan, overrides, err);
}

bool fxb_plan_is_heavy(const struct fxb_plan *plan)
{
    enum { HEAVY_BYTES = 32 << 20 };
    return plan && fxb_arena_size(plan->load.arena) + plan->load.charged > HEAVY_BYTES;
}

bool fxb_plan_is_small(const struct fxb_plan *plan)
{
    enum { MOST_PIXELS = 1 << 20, MOST_CELL_BYTES = 64 << 20 };
    bool is_small = !fxb_plan_is_heavy(plan);
    for (int i = 0; is_small && i < plan->part_count; i++) {
        const struct fxb_plan_part *part = &plan->parts[i];
        const struct fxb_scene *scene = part->clip->scene;
        const double samples = scene->settings.supersample * scene->settings.supersample;
        is_small = scene->kept_bytes + scene->scratch_bytes <= MOST_CELL_BYTES;
        for (int j = 0; j < part->clip_output_count; j++) {
            const struct fxb_clip_info *info = &part->clip_outputs[j].info;
            is_small &= samples * info->width * info->height <= MOST_PIXELS;
        }
    }
    return is_small;
}

void fxb_plan_free(struct fxb_plan *plan)
{
    if (plan)
        fxb_arena_free(plan->load.arena);
}
