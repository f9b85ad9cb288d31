#include "pipeline/render_loop.h"

#include "base/integer.h"
#include "doc/scene.h"
#include "pipeline/blank.h"

#include <stdlib.h>

/* Batches that are drawn before the oldest is waited for, so that the device never idles. */
enum { LEAD = 2 };

/* A request at one density. */
struct pass {
    struct fxb_render_loop *loop;
    const struct fxb_render_request *request;
    struct fxb_sink_group *sink_group;
    const struct fxb_sink_route *routes;
    int route_count;
    int width, height;
    struct fxb_plane_formats formats;
    struct fxb_player *player;
    struct fxb_frame_planes still;     /* the one picture of a clip that does not change */
    struct fxb_frame_planes sent;      /* the last, which the next may repeat */
    struct fxb_batch *drawn[LEAD + 1]; /* and not yet sent, oldest first */
    int drawn_count;
    enum fxb_blank *blank;
};

static void release_batch(struct fxb_batch *batch)
{
    fxb_renderer_release(batch->context, &batch->before);
    for (int i = 0; i < batch->count; i++)
        fxb_renderer_release(batch->context, &batch->frames[i]);
}

static void note_step(void *context, int done, int count)
{
    const struct fxb_render_loop *loop = context;
    fxb_job_note_step(loop->job, loop->index, done, count);
}

static void watch(const struct fxb_render_loop *loop, const char *source, int number)
{
    fxb_job_watch(loop->job, loop->index, source, number);
}

static void watch_frame(void *context, int number)
{
    const struct fxb_render_loop *loop = context;
    watch(loop, loop->job->watches[loop->index].source, number);
}

bool fxb_render_loop_choose_timing(struct fxb_render_loop *loop, const struct fxb_plan *plan,
                                   const struct fxb_plan_part *part, struct fxb_error *err)
{
    const struct fxb_timing_params params = {&loop->renderer,
                                             part->clip,
                                             plan->load.arena,
                                             {.on_step = note_step, .context = loop},
                                             watch_frame};
    watch(loop, plan->source, 0);
    const bool ok = fxb_timing_choose(part->timing, &params, err);
    watch(loop, NULL, 0);
    return ok;
}

static double frame_of(const struct fxb_render_request *request, int number)
{
    const int frames = request->clip->scene->settings.frames;
    double frame = number + request->offset;
    /* A loop's ends are each other's neighbours. */
    if (request->timing)
        frame = request->timing->frames[(number + request->timing->count) % request->timing->count];
    else if (number < request->first || number >= request->first + request->count)
        frame += frame < 0 ? frames : frame >= frames ? -frames : 0;
    return frame;
}

static bool draw(struct pass *pass, int number, struct fxb_frame_planes *planes,
                 struct fxb_error *err)
{
    if (pass->still.width) {
        *planes = fxb_renderer_share(&pass->still);
        return true;
    }
    *planes = (struct fxb_frame_planes){.width = pass->width, .height = pass->height};
    const struct fxb_render_request *request = pass->request;
    watch(pass->loop, pass->request->plan->source, number);
    if (!fxb_renderer_draw(&pass->loop->renderer, pass->player, frame_of(request, number),
                           &pass->formats, planes, err))
        return false;
    if (fxb_player_is_still(pass->player))
        pass->still = fxb_renderer_share(planes);
    return true;
}

static bool wait_for_pixels(struct pass *pass, int number, struct fxb_frame_planes *planes,
                            struct fxb_error *err)
{
    watch(pass->loop, pass->request->plan->source, number);
    if (!fxb_renderer_wait(planes, err))
        return false;
    const bool is_new = !pass->still.width || number == pass->request->first;
    for (int i = 0; is_new && i < pass->formats.count; i++) {
        const struct fxb_plane_format format = pass->formats.items[i];
        if (format.layer) /* an output's channel, which may show an invisible layer */
            *pass->blank = FXB_BLANK_NO;
        else if (format.plane == FXB_PLANE_COLOR && format.type == FXB_CHANNEL_UINT8)
            fxb_blank_add(pass->blank, planes->pixels[i], planes->width, planes->height);
    }
    return true;
}

static void send_oldest(struct pass *pass)
{
    struct fxb_batch *batch = pass->drawn[0];
    pass->drawn_count--;
    for (int i = 0; i < pass->drawn_count; i++)
        pass->drawn[i] = pass->drawn[i + 1];
    struct fxb_error err;
    for (int i = 0; i < batch->count && !pass->sink_group->has_failed; i++)
        if (!wait_for_pixels(pass, batch->number + i, &batch->frames[i], &err))
            fxb_sink_group_fail(pass->sink_group, &err);
    watch(pass->loop, NULL, 0);
    batch->before = pass->sent;
    pass->sent = fxb_renderer_share(&batch->frames[batch->count - 1]);
    fxb_encode_queue_send(pass->loop->queue, batch);
}

static void draw_batch(struct pass *pass, int number, int count, size_t frame_bytes)
{
    struct fxb_batch *batch;
    /* Waiting for room while holding batches could wait for those very ones. */
    while (!(batch = fxb_encode_queue_take(pass->loop->queue, (size_t)count * frame_bytes,
                                           pass->drawn_count == 0)))
        send_oldest(pass);
    batch->sink_group = pass->sink_group;
    batch->routes = pass->routes;
    batch->route_count = pass->route_count;
    batch->number = number;
    batch->count = count;
    batch->formats = pass->formats;
    batch->release = release_batch;
    batch->context = &pass->loop->renderer;
    struct fxb_error err;
    for (int i = 0; i < count && !pass->sink_group->has_failed; i++)
        if (!draw(pass, number + i, &batch->frames[i], &err))
            fxb_sink_group_fail(pass->sink_group, &err);
    watch(pass->loop, NULL, 0);
    pass->drawn[pass->drawn_count++] = batch;
    if (pass->drawn_count >
        (fxb_device_describe(pass->loop->renderer.device)->is_software ? 1 : LEAD))
        send_oldest(pass);
}

static bool open_player(struct pass *pass, struct fxb_error *err)
{
    struct fxb_player_options options = {.density = 1, .on_step = note_step, .context = pass->loop};
    for (int i = 0; i < pass->route_count; i++) {
        const struct fxb_sink *sink = &pass->routes[i].sink_queue->sink;
        const struct fxb_clip_info *clip = &sink->clips[pass->routes[i].clip];
        options.density = sink->output.density;
        pass->width = clip->width;
        pass->height = clip->height;
    }
    pass->formats = fxb_routes_formats(pass->routes, pass->route_count);
    return fxb_player_open(pass->loop->renderer.device, pass->request->clip, &options,
                           &pass->player, err);
}

/* Errors are left for the real frames to find. */
void fxb_render_loop_compile_ahead(struct fxb_render_loop *loop,
                                   const struct fxb_render_request *request)
{
    enum { SAMPLES = 4 };
    struct fxb_renderer renderer = {.device = loop->renderer.device};
    struct pass pass = {.loop = loop,
                        .request = request,
                        .routes = request->routes,
                        .route_count = request->route_count};
    struct fxb_error ignored;
    fxb_device_set_dry(renderer.device, true);
    const int samples =
        open_player(&pass, &ignored) && pass.route_count ? MIN(request->count, SAMPLES) : 0;
    for (int i = 0; i < samples; i++) {
        const int number = request->first + request->count * i / samples;
        struct fxb_frame_planes planes = {.width = pass.width, .height = pass.height};
        fxb_renderer_draw(&renderer, pass.player, frame_of(request, number), &pass.formats, &planes,
                          &ignored);
        fxb_renderer_release(&renderer, &planes);
    }
    fxb_player_close(pass.player);
    fxb_renderer_free_slots(&renderer);
    fxb_device_set_dry(renderer.device, false);
}

static void check_loops(struct pass *pass, int number)
{
    struct fxb_error err;
    watch(pass->loop, pass->request->plan->source, number);
    if (!fxb_device_check_loops(pass->loop->renderer.device, &err))
        fxb_sink_group_fail(pass->sink_group, &err);
    watch(pass->loop, NULL, 0);
}

static const struct fxb_clip_info *clip_of(const struct fxb_sink_route *route)
{
    return &route->sink_queue->sink.clips[route->clip];
}

static bool has_neighbours(const struct fxb_sink_route *route)
{
    return clip_of(route)->has_before || clip_of(route)->has_after;
}

/* Only for the routes that need it, which come first. To the others it is no frame to repeat. */
static void draw_neighbour(struct pass *pass, int number, size_t frame_bytes)
{
    const int all = pass->route_count;
    pass->route_count = 0;
    while (pass->route_count < all && has_neighbours(&pass->routes[pass->route_count]))
        pass->route_count++;
    draw_batch(pass, number, 1, frame_bytes);
    pass->route_count = all;
    while (pass->drawn_count)
        send_oldest(pass);
    fxb_renderer_release(&pass->loop->renderer, &pass->sent);
    pass->sent = (struct fxb_frame_planes){0};
}

/* Counts its share of the request's frames as progress: it is pass `index` of `passes`. */
static void draw_frames(struct pass *pass, int index, int passes)
{
    const struct fxb_render_request *request = pass->request;
    const size_t frame_bytes = fxb_plane_formats_bytes(&pass->formats, pass->width, pass->height);
    const int length = fxb_batch_length(frame_bytes);
    if (clip_of(pass->routes)->has_before)
        draw_neighbour(pass, request->first - 1, frame_bytes);
    for (int done = 0; done < request->count && !pass->sink_group->has_failed; done += length) {
        const int count = request->count - done < length ? request->count - done : length;
        draw_batch(pass, request->first + done, count, frame_bytes);
        /* After batches 0, 1, 2, 4, 8 and so on, since it makes the device wait. */
        if ((done / length & (done / length - 1)) == 0)
            check_loops(pass, request->first + done);
        const int64_t before = (int64_t)index * request->count + done;
        fxb_job_count(pass->loop->job,
                      &(struct fxb_status){.frames = (before + count) / passes - before / passes});
    }
    if (clip_of(pass->routes)->has_after)
        draw_neighbour(pass, request->first + request->count, frame_bytes);
    while (pass->drawn_count)
        send_oldest(pass);
    check_loops(pass, request->first + request->count - 1);
    fxb_renderer_release(&pass->loop->renderer, &pass->still);
    fxb_renderer_release(&pass->loop->renderer, &pass->sent);
}

static int by_density(const void *a, const void *b)
{
    const double first = ((const struct fxb_sink_route *)a)->sink_queue->sink.output.density;
    const double second = ((const struct fxb_sink_route *)b)->sink_queue->sink.output.density;
    return (first > second) - (first < second);
}

static int by_density_and_need(const void *a, const void *b)
{
    return by_density(a, b) ? by_density(a, b) : has_neighbours(b) - has_neighbours(a);
}

void fxb_render_loop_draw(struct fxb_render_loop *loop, struct fxb_render_request *request,
                          struct fxb_sink_group *sink_group)
{
    struct fxb_sink_route *routes = request->routes;
    enum fxb_blank blank = fxb_blank_start(request->clip, request->count);
    int passes = 1;
    qsort(routes, (size_t)request->route_count, sizeof *routes, by_density_and_need);
    for (int i = 1; i < request->route_count; i++)
        passes += by_density(&routes[i - 1], &routes[i]) != 0;

    for (int index = 0; index < passes && !sink_group->has_failed; index++) {
        struct pass pass = {.loop = loop,
                            .request = request,
                            .sink_group = sink_group,
                            .routes = routes,
                            .blank = &blank};
        for (; routes < request->routes + request->route_count && !by_density(routes, pass.routes);
             routes++)
            pass.route_count++;
        struct fxb_error err;
        watch(loop, request->plan->source, request->first);
        const bool is_open = open_player(&pass, &err);
        watch(loop, NULL, 0);
        if (!is_open)
            fxb_sink_group_fail(sink_group, &err);
        else if (pass.route_count)
            draw_frames(&pass, index, passes);

        if (pass.player)
            fxb_player_close(pass.player);
    }
    if (!sink_group->has_failed)
        fxb_blank_report(blank, request->clip, &request->plan->load);
}
