/* `pack`: existing images, decoded on the pool and sent to the same sinks as rendered frames. */
#include "base/integer.h"
#include "base/path.h"
#include "commands/commands.h"
#include "commands/pack/guard.h"
#include "commands/pack/image_sequence.h"
#include "commands/pack/read_batch.h"
#include "commands/report.h"
#include "pipeline/output_group.h"

#include <string.h>

struct packing {
    struct fxb_job *job;
    struct fxb_pool *pool;
    struct fxb_entry entry;
    struct fxb_output_specs specs;
    struct fxb_image_sequences sequences;
    struct fxb_output_group *group;
};

static const struct fxb_output_spec *find_output(const struct fxb_output_specs *specs,
                                                 unsigned kinds)
{
    for (int i = 0; i < specs->count; i++)
        if (specs->items[i].output.kind & kinds)
            return &specs->items[i];
    return NULL;
}

/* Images that have no numbers are the frames of a video in the order of their names. */
static void join_lone_images(struct packing *packing, const struct fxb_output_spec *video)
{
    struct fxb_arena *arena = packing->job->arena;
    int size[2] = {0};
    struct fxb_sequence_file *files =
        FXB_NEW(arena, struct fxb_sequence_file, packing->sequences.count);
    for (int i = 0; i < packing->sequences.count; i++) {
        const struct fxb_clip_info *info = &packing->sequences.items[i].info;
        if (!info->is_lone_image || info->patch)
            return;
        size[0] = MAX(size[0], info->width);
        size[1] = MAX(size[1], info->height);
        files[i] = *packing->sequences.items[i].files;
    }
    packing->sequences.items[0] =
        (struct fxb_image_sequence){{.name = fxb_path_stem(arena, video->output.path),
                                     .width = size[0],
                                     .height = size[1],
                                     .count = packing->sequences.count,
                                     .total = packing->sequences.count},
                                    .files = files};
    packing->sequences.count = 1;
}

/* A flag wins over a shard's record, and that over the default. */
static bool apply_keys(struct packing *packing, struct fxb_error *err)
{
    const struct fxb_json *keys = packing->job->document_keys;
    struct fxb_settings settings = {0};
    if (!fxb_fields_parse(fxb_document_fields, keys, &settings, err))
        return false;
    const struct fxb_output_spec *video =
        find_output(&packing->specs, FXB_OUTPUT_VIDEO | FXB_OUTPUT_ANIMATION);
    if (video)
        join_lone_images(packing, video);
    for (int i = 0; i < packing->sequences.count; i++) {
        struct fxb_clip_info *info = &packing->sequences.items[i].info;
        const bool is_known = packing->sequences.items[i].has_records;
        if (video && !is_known && !fxb_json_get(keys, "fps"))
            return fxb_reject(err, video->output.path, "a video needs the rate of the frames") ||
                   fxb_hint(err, "give it with --fps, as in --fps 30");
        if (!is_known || fxb_json_get(keys, "fps"))
            info->fps = settings.fps;
        if (!is_known || fxb_json_get(keys, "loop"))
            info->loop = settings.loop != FXB_LOOP_OFF;
        if (!is_known || fxb_json_get(keys, "density"))
            info->density = settings.density;
        if (fxb_json_get(keys, "name"))
            info->name = packing->sequences.count == 1
                             ? settings.name
                             : fxb_format(packing->job->arena, "%s_%s", settings.name, info->name);
    }
    return true;
}

static bool check_output(const struct fxb_output_spec *spec, const struct fxb_clip_info *info,
                         struct fxb_error *err)
{
    const struct fxb_output *output = &spec->output;
    if (output->spacing != FXB_SPACING_EVEN)
        return fxb_reject(err, "--spacing", "pack keeps every frame, with its own time") ||
               fxb_hint(err, "give it to `fxbake bake`");
    if (output->pictures >> FXB_PICTURE_LAYERS)
        return fxb_json_reject(err, output->channels, "images have no layers");
    const bool copies_normals =
        info->maps >> FXB_PLANE_NORMAL & 1 && output->normal_map <= FXB_NORMALS_AUTO;
    return !copies_normals || output->normal_green == FXB_GREEN_UP ||
           fxb_json_reject(err, spec->place, "the normal maps of \"%s\" are packed as they are",
                           info->name) ||
           fxb_hint(err, "give normal_green only to the bake that writes them");
}

static bool route_sequences(struct packing *packing, struct fxb_sink_route *route,
                            struct fxb_error *err)
{
    for (int i = 0; i < packing->sequences.count; i++) {
        const struct fxb_image_sequence *sequence = &packing->sequences.items[i];
        const char *name = sequence->info.name;
        for (int j = 0; j < packing->specs.count; j++) {
            const struct fxb_output_spec *spec = &packing->specs.items[j];
            const struct fxb_path_names names = {name, name, sequence->files->folder, name,
                                                 .is_one_of_many =
                                                     packing->sequences.count > 1 &&
                                                     !strstr(spec->output.path, "{name}")};
            const struct fxb_clip_output clip_output = {
                fxb_output_target_make(packing->job, packing->job->arena, spec, &names),
                sequence->info, 0};
            if (!check_output(spec, &sequence->info, err) ||
                !fxb_output_group_route(packing->group, &packing->entry, &clip_output,
                                        clip_output.target.path, route++, err))
                return false;
        }
    }
    return true;
}

static void send_sequence(struct packing *packing, struct fxb_encode_queue *queue,
                          struct fxb_image_sequence *sequence, const struct fxb_sink_route *routes)
{
    const struct fxb_clip_info *info = &sequence->info;
    struct fxb_sink_group *sink_group = &packing->group->sink_group;
    const struct fxb_plane_formats formats = fxb_routes_formats(routes, packing->specs.count);
    const size_t frame_bytes = fxb_plane_formats_bytes(&formats, info->width, info->height);
    const int length = fxb_batch_length(frame_bytes);
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_error err;
    if (!fxb_animated_file_open(arena, sequence, &err))
        fxb_sink_group_fail(sink_group, &err);
    for (int done = 0; done < info->count && !sink_group->has_failed; done += length) {
        const int count = info->count - done < length ? info->count - done : length;
        struct fxb_batch *batch = fxb_encode_queue_take(queue, (size_t)count * frame_bytes, true);
        *batch =
            (struct fxb_batch){.sink_group = sink_group,
                               .routes = routes,
                               .route_count = packing->specs.count,
                               .number = info->first + done,
                               .count = count,
                               .formats = formats,
                               .fill = sequence->files->has_frames ? NULL : fxb_pack_read_batch,
                               .release = fxb_pack_release_batch,
                               .context = sequence};
        /* One file's frames can only be read in turn. */
        if (!batch->fill && !fxb_pack_read_batch(batch, &err))
            fxb_sink_group_fail(sink_group, &err);
        fxb_encode_queue_send(queue, batch);
        fxb_job_count(packing->job, &(struct fxb_status){.frames = count});
    }
    fxb_arena_free(arena);
}

/* Straight alpha has been raised wherever light was added, and that cannot be undone. */
static void note_straight_shards(struct packing *packing)
{
    bool is_premultiplied = false;
    for (int i = 0; i < packing->specs.count; i++)
        is_premultiplied |= fxb_alpha_is_premultiplied(packing->specs.items[i].output.alpha);
    struct fxb_load load = {.arena = packing->job->arena};
    for (int i = 0; is_premultiplied && i < packing->sequences.count; i++) {
        const struct fxb_image_sequence *sequence = &packing->sequences.items[i];
        if (sequence->has_records && sequence->alpha == FXB_ALPHA_STRAIGHT)
            fxb_load_notice(&load,
                            "the shards of \"%s\" have straight alpha, so any added light will "
                            "hide what is behind it; bake them with --alpha premultiplied",
                            sequence->info.name);
    }
    fxb_job_notices(packing->job, NULL, &load);
}

static void write_outputs(struct packing *packing)
{
    struct fxb_encode_queue *queue = fxb_encode_queue_create(packing->pool);
    packing->group = fxb_output_group_create(packing->job, packing->pool, NULL, &packing->entry);
    struct fxb_sink_group *sink_group = &packing->group->sink_group;
    const size_t width = (size_t)packing->specs.count;
    struct fxb_sink_route *routes = FXB_NEW(packing->job->arena, struct fxb_sink_route,
                                            width * (size_t)packing->sequences.count);

    for (int i = 0; i < packing->sequences.count; i++)
        packing->entry.frames += packing->sequences.items[i].info.count;
    note_straight_shards(packing);
    fxb_job_count(packing->job, &(struct fxb_status){.total_frames = packing->entry.frames});
    struct fxb_error err;
    if (!(route_sequences(packing, routes, &err) && fxb_output_group_open(packing->group, &err) &&
          fxb_pack_check_outputs(packing->group, &err)))
        fxb_sink_group_fail(sink_group, &err);
    for (int i = 0; i < packing->sequences.count && !sink_group->has_failed; i++)
        send_sequence(packing, queue, &packing->sequences.items[i], routes + width * (size_t)i);
    fxb_encode_queue_seal(queue, sink_group);
    fxb_sink_group_is_over(sink_group, true);
    fxb_output_group_close(packing->group);
    fxb_pool_free(packing->pool);
    packing->pool = NULL;
    fxb_encode_queue_free(queue);
}

/* A grid would give every image the largest one's cell. */
static bool choose_layout(struct packing *packing, struct fxb_error *err)
{
    struct fxb_job *job = packing->job;
    const struct fxb_output_spec *sheet = find_output(&packing->specs, FXB_OUTPUT_SHEET);
    const struct fxb_clip_info *first = &packing->sequences.items->info;
    bool is_mixed = false;
    for (int i = 1; i < packing->sequences.count; i++) {
        const struct fxb_clip_info *info = &packing->sequences.items[i].info;
        is_mixed |= info->width != first->width || info->height != first->height;
    }
    if (!is_mixed || !sheet || fxb_json_get(job->output_keys, "layout") ||
        fxb_output_needs_grid(&sheet->output))
        return true;
    job->output_keys = fxb_json_with(job->arena, job->output_keys, "layout",
                                     fxb_json_argument(job->arena, "--layout", "packed"));
    return fxb_output_specs_read(job, job->arena, NULL, &packing->specs, err);
}

static bool find_sequences(struct packing *packing, struct fxb_error *err)
{
    struct fxb_job *job = packing->job;
    const struct fxb_files *images = &packing->entry.inputs;
    struct fxb_sequence_file *files;
    if (!fxb_pack_list_images(job, &packing->specs, &packing->entry, err) ||
        !fxb_pack_measure_images(job, packing->pool, images, &files, err) ||
        !fxb_image_sequences_find(job, files, images->count,
                                  find_output(&packing->specs, FXB_OUTPUT_VIDEO | FXB_OUTPUT_RAW),
                                  &packing->sequences, err) ||
        !apply_keys(packing, err))
        return false;
    for (int i = 0; packing->specs.items->output.trim_blank && i < packing->sequences.count; i++)
        if (!packing->sequences.items[i].info.loop &&
            !fxb_pack_trim_blank(&packing->sequences.items[i], err))
            return false;
    return choose_layout(packing, err);
}

bool fxb_run_pack(struct fxb_job *job, struct fxb_error *err)
{
    if (!job->operands.count || !job->request.output.count)
        return fxb_reject(err, NULL, "pack needs images and an output") ||
               fxb_hint(err, "for example: fxbake pack frames/ -o sheet.png");
    struct packing packing = {.job = job, .entry = {.source = job->operands.items[0]}};
    if (!fxb_output_specs_read(job, job->arena, NULL, &packing.specs, err) ||
        !fxb_check_flags_used(job, packing.specs.flags_used, err))
        return false;
    packing.pool = fxb_pool_create(fxb_job_threads(job));
    if (find_sequences(&packing, err))
        write_outputs(&packing);
    else
        fxb_entry_fail(job, &packing.entry, err);
    fxb_pool_free(packing.pool);
    if (job->request.json)
        fxb_print_report(job, &packing.entry, 1);
    return true;
}
