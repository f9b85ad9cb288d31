#include "bake/plan.h"

#include "bake/exhibit.h"
#include "base/path.h"
#include "base/suggest.h"
#include "render/player.h"

#include <math.h>
#include <string.h>

static bool is_listed(const struct fxb_words *words, const char *word)
{
    for (int i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

static bool check_clip_exists(const struct fxb_document *document, const char *name,
                              struct fxb_error *err)
{
    for (int i = 0; i < document->clip_count; i++)
        if (strcmp(document->clips[i].name, name) == 0)
            return true;
    struct fxb_suggestion suggestion = {.typed = name};
    for (int i = 0; i < document->clip_count; i++)
        fxb_suggestion_offer(&suggestion, document->clips[i].name);
    return fxb_reject(err, "--clip", "there is no clip \"%s\"", name) ||
           fxb_suggestion_hint(&suggestion, err);
}

static bool choose_clips(const struct fxb_job *job, struct fxb_plan *plan, struct fxb_error *err)
{
    const struct fxb_words *wanted = &job->request.clip;
    const struct fxb_document *document = plan->document;
    for (int i = 0; i < wanted->count; i++)
        if (!check_clip_exists(document, wanted->items[i], err))
            return false;
    for (int i = 0; i < document->clip_count; i++)
        if (!wanted->count || is_listed(wanted, document->clips[i].name))
            *FXB_APPEND(plan->load.arena, plan->clips, plan->clip_count) = &document->clips[i];
    return true;
}

static bool choose_frames(const struct fxb_job *job, struct fxb_plan *plan, struct fxb_error *err)
{
    const struct fxb_settings *settings = &plan->document->settings;
    plan->count = settings->frames;
    if (!isnan(job->request.at)) {
        const double frame =
            (job->request.at - settings->start) * settings->fps.num / settings->fps.den;
        /* 0.1 s at 30 fps is frame 3, though the product is not quite. */
        plan->offset = fabs(frame - round(frame)) < 1e-6 ? round(frame) : frame;
        plan->count = 1;
    }
    if (job->request.range) {
        if (job->range[1] >= settings->frames)
            return fxb_reject(err, "--range", "there is no frame %d", job->range[1]) ||
                   fxb_hint(err, "the frames are 0-%d", settings->frames - 1);
        plan->first = job->range[0];
        plan->count = job->range[1] - job->range[0] + 1;
    }
    if (job->request.shard) {
        const int64_t whole = plan->count;
        const int before = (int)(whole * job->shard[0] / job->shard[1]);
        plan->first += before;
        plan->count = (int)(whole * (job->shard[0] + 1) / job->shard[1]) - before;
    }
    return true;
}

/* What a game loads is never replaced by a part of itself. */
static bool check_whole(const struct fxb_plan *plan, const struct fxb_order *order,
                        struct fxb_error *err)
{
    const struct fxb_output *output = &order->output;
    const char *flag = NULL;
    if (plan->count < plan->document->settings.frames &&
        !(output->kind & (FXB_OUTPUT_SEQUENCE | FXB_OUTPUT_RAW)))
        flag = "--range";
    if (plan->clip_count < plan->document->clip_count && output->kind == FXB_OUTPUT_SHEET &&
        !strstr(output->path, "{clip}"))
        flag = "--clip";
    return !flag ||
           fxb_json_reject(err, order->place, "%s would cut \"%s\" short", flag, output->path) ||
           fxb_hint(err, "give the part an output of its own with -o");
}

static bool read_own_orders(const struct fxb_job *job, struct fxb_plan *plan, struct fxb_error *err)
{
    if (job->task == FXB_TASK_PREVIEW)
        return fxb_exhibit_order(job, plan, err);
    const struct fxb_json *outputs = plan->document->settings.outputs;
    if (!outputs || !outputs->count)
        return job->task == FXB_TASK_VALIDATE ||
               fxb_reject(err, plan->source, "there is nothing to write: no -o, no \"outputs\"") ||
               fxb_hint(err, "for example: fxbake bake %s -o sheet.png", plan->source);
    if (!fxb_orders_read(job, plan->load.arena, outputs, &plan->orders, err))
        return false;
    for (int i = 0; i < plan->orders.count; i++)
        if (!check_whole(plan, &plan->orders.items[i], err))
            return false;
    return true;
}

/* Paths are left out, since each machine has its own. */
static uint64_t version_of(const struct fxb_job *job, const struct fxb_plan *plan)
{
    uint64_t hash = fxb_hash_text(FXB_VERSION, fxb_hash_keys(job->document_keys));
    const struct fxb_source *piped = fxb_map_get(&plan->load.sources, "-");
    if (piped)
        hash += piped->hash;
    if (!fxb_is_path(plan->source))
        hash = fxb_hash_text(plan->source, hash);
    for (int i = 0; i < job->request.set.count; i++)
        hash = fxb_hash_text(job->request.set.items[i], hash);
    for (int i = 0; i < plan->load.input_count; i++)
        hash = fxb_hash(&plan->load.inputs[i]->hash, sizeof hash, hash);
    return hash;
}

static bool make_leg(const struct fxb_job *job, struct fxb_plan *plan, const struct fxb_clip *clip,
                     const struct fxb_order *order, struct fxb_leg *leg, struct fxb_error *err)
{
    const struct fxb_document *document = plan->document;
    const struct fxb_settings *settings = &document->settings;
    int size[2];
    if (!fxb_document_pixels(settings, order->output.density, size, err))
        return order->is_own && fxb_json_blame(err, order->place);
    /* A clip's file among the document's own has one name, whichever clips are baked with it. */
    const struct fxb_path_names names = {
        settings->name, clip->name, document->folder, clip->animation,
        .is_one_of_many = (order->is_own ? document->clip_count : plan->clip_count) > 1};
    leg->target = fxb_output_target_make(job, plan->load.arena, order, &names);
    leg->version = fxb_hash_text(clip->name, plan->version + order->keys_hash);
    leg->reel = (struct fxb_reel){
        .name = clip->animation,
        .width = size[0],
        .height = size[1],
        .density = settings->density * order->output.density,
        .first = plan->first,
        .count = plan->count,
        .total = isnan(job->request.at) ? settings->frames : 1,
        .fps = settings->fps,
        .loop = settings->loop != FXB_LOOP_OFF,
        .is_pixel_art = settings->pixel_art,
        .is_swept = clip->is_swept,
        .swept = clip->swept,
        .has_normals = fxb_clip_has_normals(clip),
    };
    return true;
}

bool fxb_plan_make(const struct fxb_job *job, const struct fxb_orders *given, const char *source,
                   struct fxb_plan **out, struct fxb_error *err)
{
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_plan *plan = *out = FXB_NEW(arena, struct fxb_plan, 1);
    *plan = (struct fxb_plan){.load = {.arena = arena}, .source = source, .orders = *given};
    const struct fxb_overrides overrides = {job->document_keys, job->request.set.items,
                                            job->request.set.count};
    if (!fxb_document_load(&plan->load, source, &overrides, &plan->document, err) ||
        !choose_clips(job, plan, err) || !choose_frames(job, plan, err) ||
        (!given->count && !read_own_orders(job, plan, err)))
        return false;

    plan->version = version_of(job, plan);
    struct fxb_leg *leg = plan->legs =
        FXB_NEW(arena, struct fxb_leg, (size_t)plan->clip_count * (size_t)plan->orders.count);
    for (int i = 0; i < plan->clip_count; i++)
        for (int j = 0; j < plan->orders.count; j++)
            if (!make_leg(job, plan, plan->clips[i], &plan->orders.items[j], leg++, err))
                return false;
    return true;
}

bool fxb_plan_is_heavy(const struct fxb_plan *plan)
{
    enum { HEAVY_BYTES = 32 << 20 };
    return plan && fxb_arena_size(plan->load.arena) + plan->load.charged > HEAVY_BYTES;
}

void fxb_plan_free(struct fxb_plan *plan)
{
    if (plan)
        fxb_arena_free(plan->load.arena);
}
