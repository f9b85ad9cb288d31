/* The public interface's documents: loaded as a job's sources are, and drawn by the renderer that
 * the render loop uses too. */
#include "commands/commands.h"

#include "base/limits.h"
#include "base/path.h"
#include "pipeline/plan.h"
#include "pipeline/renderer.h"
#include "platform/locale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A thread of its own has the device, so the caller's thread keeps whatever context it has. */
struct open_renderer {
    struct fxb_renderer renderer;
    struct fxb_pool *thread;
    const struct open_document *current; /* whose images it holds */
    pthread_mutex_t lock;                /* for each call's `is_over` */
    pthread_cond_t changed;
};

struct open_document {
    struct fxb_document document;
    struct fxb_job *job; /* has its overrides, and its arena owns all this */
    struct fxb_load load;
    struct fxb_document_info info;
    const struct fxb_clip *clip;
    struct open_renderer *renderer;
    struct fxb_player *player;
};

/* Work for that thread. Each kind uses some of the arguments. */
struct call {
    bool (*run)(const struct call *call);
    struct open_renderer *renderer;
    struct fxb_error *err;
    struct open_document *document;
    const char *device;
    double frame;
    const struct fxb_pixels *planes;
    int count;
    bool is_over, ok;
};

static void run_call(void *context)
{
    struct call *call = context;
    struct open_renderer *renderer = call->renderer;
    call->ok = call->run(call);
    pthread_mutex_lock(&renderer->lock);
    call->is_over = true;
    pthread_cond_broadcast(&renderer->changed);
    pthread_mutex_unlock(&renderer->lock);
}

static bool make_call(struct call call)
{
    fxb_pool_submit(call.renderer->thread, run_call, &call);
    pthread_mutex_lock(&call.renderer->lock);
    while (!call.is_over)
        pthread_cond_wait(&call.renderer->changed, &call.renderer->lock);
    pthread_mutex_unlock(&call.renderer->lock);
    return call.ok;
}

static bool start_renderer(const struct call *call)
{
    return fxb_device_open(call->device, &call->renderer->renderer.device, call->err);
}

static bool stop_renderer(const struct call *call)
{
    fxb_renderer_stop(&call->renderer->renderer);
    return true;
}

bool fxb_renderer_open(const char *device, struct fxb_renderer **out, struct fxb_error *err)
{
    struct open_renderer *opened = fxb_alloc(1, sizeof *opened);
    opened->thread = fxb_pool_create(1);
    pthread_mutex_init(&opened->lock, NULL);
    pthread_cond_init(&opened->changed, NULL);
    if (!make_call(
            (struct call){start_renderer, opened, err, .device = device ? device : "auto"})) {
        fxb_renderer_close(&opened->renderer);
        return false;
    }
    *out = &opened->renderer;
    return true;
}

void fxb_renderer_close(struct fxb_renderer *renderer)
{
    struct open_renderer *opened = (struct open_renderer *)renderer;
    if (!opened)
        return;
    make_call((struct call){stop_renderer, .renderer = opened});
    fxb_pool_free(opened->thread);
    pthread_cond_destroy(&opened->changed);
    pthread_mutex_destroy(&opened->lock);
    free(opened);
}

static bool make_current(const struct call *call)
{
    struct open_renderer *renderer = call->renderer;
    if (renderer->current == call->document)
        return true;
    const bool ok = fxb_renderer_load_images(&renderer->renderer, &call->document->load, call->err);
    renderer->current = ok ? call->document : NULL;
    return ok;
}

static bool open_player(const struct call *call)
{
    return make_current(call) &&
           fxb_player_open(call->renderer->renderer.device, call->document->clip,
                           &(struct fxb_player_options){.density = 1}, &call->document->player,
                           call->err);
}

static bool close_player(const struct call *call)
{
    fxb_player_close(call->document->player);
    if (call->renderer->current == call->document)
        call->renderer->current = NULL;
    return true;
}

static bool set_options(struct fxb_job *job, const struct fxb_document_params *params,
                        struct fxb_error *err)
{
    for (const char *const *option = params->options; option && *option; option++) {
        const size_t length = strcspn(*option, "=");
        if (!(*option)[length])
            return fxb_reject(err, NULL, "expected an option as NAME=VALUE, not \"%s\"", *option);
        if (!fxb_job_set(job, fxb_arena_copy(job->arena, *option, length), *option + length + 1,
                         err))
            return false;
    }
    for (const char *const *set = params->sets; set && *set; set++)
        if (!fxb_job_set(job, "set", *set, err))
            return false;
    return !params->clip || fxb_job_set(job, "clip", params->clip, err);
}

static bool describe(struct open_document *opened, struct fxb_error *err)
{
    struct fxb_load *load = &opened->load;
    const struct fxb_document *document = &opened->document;
    const struct fxb_settings *settings = &document->settings;
    int size[2];
    if (!fxb_document_pixels(settings, 1, size, err))
        return false;
    const char **clips = FXB_NEW(load->arena, const char *, document->clip_count + 1);
    for (int i = 0; i < document->clip_count; i++)
        clips[i] = document->clips[i].name;
    const char **notices = FXB_NEW(load->arena, const char *, load->notice_count + 1);
    for (int i = 0; i < load->notice_count; i++)
        notices[i] = load->notices[i];
    opened->info = (struct fxb_document_info){.width = size[0],
                                              .height = size[1],
                                              .frames = settings->frames,
                                              .fps = fxb_rate_number(settings->fps),
                                              .loops = settings->loop != FXB_LOOP_OFF,
                                              .clips = clips,
                                              .notices = notices};
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++)
        opened->info.planes |= (unsigned)fxb_plane_is_in(plane, fxb_clip_maps(opened->clip))
                               << plane;
    return true;
}

static bool load_document(struct open_document *opened, const struct fxb_document_params *params,
                          struct fxb_error *err)
{
    struct fxb_load *load = &opened->load;
    if (!params->source || !params->source[0])
        return fxb_reject(err, NULL, "there is no SOURCE");
    if (params->text && !fxb_is_path(params->source))
        return fxb_reject(err, params->source, "text needs a path to stand for") ||
               fxb_hint(err, "for example: effects/unsaved.json");
    if (!set_options(opened->job, params, err))
        return false;
    if (params->text)
        fxb_load_supply(load, params->source, params->text);
    const struct fxb_overrides overrides = fxb_job_overrides(opened->job, load->arena);
    const struct fxb_document *document;
    if (!fxb_document_load(load, params->source, &overrides, &document, err))
        return false;
    opened->document = *document;
    opened->clip = document->clips;
    while (!fxb_clip_is_wanted(&overrides, opened->clip))
        opened->clip++;
    return describe(opened, err);
}

bool fxb_document_open(struct fxb_renderer *renderer, const struct fxb_document_params *params,
                       struct fxb_document **out, struct fxb_error *err)
{
    struct fxb_job *job = fxb_job_create(FXB_TASK_OPEN);
    struct open_document *opened = FXB_NEW(job->arena, struct open_document, 1);
    *opened = (struct open_document){
        .job = job, .load = {.arena = job->arena}, .renderer = (struct open_renderer *)renderer};
    struct fxb_locale *callers = fxb_use_c_locale();
    const bool is_loaded = load_document(opened, params, err);
    fxb_use_locale(callers);
    if (!is_loaded ||
        !make_call((struct call){open_player, opened->renderer, err, .document = opened})) {
        fxb_document_close(&opened->document);
        return false;
    }
    *out = &opened->document;
    return true;
}

void fxb_document_close(struct fxb_document *document)
{
    struct open_document *opened = (struct open_document *)document;
    if (!opened)
        return;
    make_call((struct call){close_player, opened->renderer, .document = opened});
    fxb_job_free(opened->job);
}

const struct fxb_document_info *fxb_document_describe(const struct fxb_document *document)
{
    return &((const struct open_document *)document)->info;
}

static struct fxb_plane_format format_of(const struct fxb_pixels *pixels)
{
    return (struct fxb_plane_format){pixels->plane, pixels->type, .alpha = pixels->alpha};
}

static ptrdiff_t row_bytes(const struct fxb_pixels *pixels, const struct fxb_document_info *info)
{
    return (ptrdiff_t)fxb_pixel_bytes(pixels->type) * info->width;
}

static bool check_pixels(const struct fxb_pixels *pixels, const struct fxb_document_info *info,
                         struct fxb_error *err)
{
    if ((unsigned)pixels->plane >= FXB_PLANE_COUNT || (unsigned)pixels->type > FXB_CHANNEL_HALF ||
        (unsigned)pixels->alpha > FXB_ALPHA_PREMULTIPLIED_LINEAR)
        return fxb_reject(err, NULL, "there is no such plane, channel type or kind of alpha");
    const char *name = fxb_planes[pixels->plane].name;
    if (!fxb_plane_is_in(pixels->plane, info->planes))
        return fxb_reject(err, NULL, "no layer of the document draws the %s plane", name);
    if (!pixels->data)
        return fxb_reject(err, NULL, "there is no memory for the %s plane", name);
    const ptrdiff_t row = row_bytes(pixels, info);
    return !pixels->stride || pixels->stride >= row || pixels->stride <= -row ||
           fxb_reject(err, NULL, "a row of the %s plane has %td bytes, and its stride is only %td",
                      name, row, pixels->stride);
}

static void copy_rows(const struct fxb_pixels *to, const uint8_t *from,
                      const struct fxb_document_info *info)
{
    const ptrdiff_t row = row_bytes(to, info), stride = to->stride ? to->stride : row;
    for (ptrdiff_t y = 0; y < info->height; y++)
        memcpy((uint8_t *)to->data + y * stride, from + y * row, (size_t)row);
}

static bool render_frame(const struct call *call)
{
    struct fxb_renderer *renderer = &call->renderer->renderer;
    const struct fxb_document_info *info = &call->document->info;
    struct fxb_error *err = call->err;
    if (!(fabs(call->frame) <= FXB_MAX_FRAMES))
        return fxb_reject(err, NULL, "frame %g is not within the limit of %d frames", call->frame,
                          FXB_MAX_FRAMES);
    struct fxb_plane_formats formats = {0};
    for (int i = 0; i < call->count; i++) {
        if (!check_pixels(&call->planes[i], info, err))
            return false;
        fxb_plane_formats_add(&formats, format_of(&call->planes[i]));
    }
    struct fxb_frame_planes drawn = {.width = info->width, .height = info->height};
    const bool ok =
        make_current(call) &&
        fxb_renderer_draw(renderer, call->document->player, call->frame, &formats, &drawn, err) &&
        fxb_renderer_wait(&drawn, err) && fxb_device_check_loops(renderer->device, err);
    for (const struct fxb_pixels *to = call->planes; ok && to < call->planes + call->count; to++)
        copy_rows(to, drawn.pixels[fxb_plane_formats_find(&formats, format_of(to))], info);
    fxb_renderer_release(renderer, &drawn);
    return ok;
}

bool fxb_document_render(struct fxb_document *document, double frame,
                         const struct fxb_pixels *planes, int count, struct fxb_error *err)
{
    struct open_document *opened = (struct open_document *)document;
    return make_call((struct call){render_frame, opened->renderer, err, opened, .frame = frame,
                                   .planes = planes, .count = count});
}
