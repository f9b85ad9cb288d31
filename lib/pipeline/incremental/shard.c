#include "pipeline/incremental/shard.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/provenance.h"
#include "pipeline/target.h"
#include "platform/listing.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char ending[] = ".shard";

#define FIELD(m) FXB_FIELD(struct fxb_shard, m), .required = true

static const struct fxb_field fields[] = {
    {FIELD(source)},
    {FXB_FIELD(struct fxb_shard, inputs)},
    {FIELD(pattern)},
    {FIELD(file)},
    {FIELD(name)},
    {FIELD(first), .max = FXB_MAX_FRAMES},
    {FIELD(last), .max = FXB_MAX_FRAMES},
    {FIELD(total), .min = 1, .max = FXB_MAX_FRAMES},
    {FIELD(fps)},
    {FIELD(loop)},
    {FIELD(pixel_art)},
    {FIELD(premultiplied)},
    {FXB_FIELD(struct fxb_shard, tiles), .max = 3},
    {FXB_FIELD(struct fxb_shard, maps), .max = (1 << FXB_PLANE_COUNT) - 1},
    {FXB_FIELD(struct fxb_shard, drawn_maps), .max = (1 << FXB_PLANE_COUNT) - 1},
    {FIELD(density), .min = 1e-6, .max = 1e6},
    {FXB_FIELD(struct fxb_shard, value)},
    {0},
};

static void read_record(struct fxb_arena *arena, const char *path, struct fxb_shards *shards)
{
    struct fxb_load load = {.arena = arena};
    struct fxb_shard shard = {.path = path, .value = NAN};
    const struct fxb_json *json;
    struct fxb_error err;
    if (fxb_json_load(&load, path, &json, &err) && fxb_fields_parse(fields, json, &shard, &err)) {
        *FXB_APPEND(arena, shards->items, shards->count) = shard;
    } else if (!shards->error) {
        shards->error = FXB_NEW(arena, struct fxb_error, 1);
        *shards->error = err;
    }
}

const struct fxb_shards *fxb_shards_in(struct fxb_job *job, const char *folder)
{
    struct fxb_shards *shards = fxb_map_get(&job->shards, folder);
    if (shards)
        return shards;
    shards = FXB_NEW(job->arena, struct fxb_shards, 1);
    fxb_map_put(&job->shards, job->arena, fxb_format(job->arena, "%s", folder), shards);
    struct fxb_listing listing;
    if (!fxb_listing_open(&listing, folder))
        return shards;
    for (const char *name; (name = fxb_listing_next(&listing));)
        if (name[0] == '.' && strcmp(fxb_path_extension(name), ending) == 0)
            read_record(job->arena, fxb_path_join(job->arena, folder, name), shards);
    fxb_listing_close(&listing);
    return shards;
}

static void print_record(const struct fxb_sink *sink, const char *source, const char *file,
                         struct fxb_buffer *text)
{
    static const char *const truths[] = {"false", "true"};
    const struct fxb_clip_info *clip = sink->clips;
    fxb_buffer_printf(text, "{\"source\": \"%s\", \"pattern\": ", source);
    fxb_json_print_string(fxb_path_name(sink->output.path), text);
    fxb_buffer_text(text, ", \"file\": ");
    fxb_json_print_string(file, text);
    fxb_buffer_text(text, ", \"name\": ");
    fxb_json_print_string(clip->name, text);
    fxb_buffer_printf(
        text,
        ",\n \"first\": %d, \"last\": %d, \"total\": %d, \"fps\": \"%d/%d\", "
        "\"loop\": %s, \"pixel_art\": %s, \"premultiplied\": %s, \"density\": %.17g",
        clip->first, clip->first + clip->count - 1, clip->total, clip->fps.num, clip->fps.den,
        truths[clip->loop], truths[clip->is_pixel_art],
        truths[fxb_alpha_is_premultiplied(fxb_plane_output(&sink->output, FXB_PLANE_COLOR).alpha)],
        clip->density);
    fxb_buffer_printf(text, ", \"inputs\": \"%016" PRIx64 "\"", clip->inputs);
    const unsigned derived =
        1U << FXB_PLANE_MOTION | (unsigned)!fxb_sink_gets(sink, clip, FXB_PLANE_NORMAL)
                                     << FXB_PLANE_NORMAL;
    if (sink->output.maps)
        fxb_buffer_printf(text, ", \"maps\": %u, \"drawn_maps\": %u", sink->output.maps,
                          sink->output.maps & ~derived);
    if (clip->tiles)
        fxb_buffer_printf(text, ", \"tiles\": %u", clip->tiles);
    if (clip->is_swept)
        fxb_buffer_printf(text, ", \"value\": %.17g", clip->swept);
    fxb_buffer_text(text, "}\n");
}

static bool is_record(struct fxb_bytes file)
{
    return fxb_bytes_match(file, "{\"source\": \"*\", \"pattern\": ");
}

bool fxb_shard_is_overwritten(struct fxb_arena *arena, const struct fxb_shard *shard)
{
    const char *frame = fxb_path_join(arena, fxb_path_folder(arena, shard->path), shard->file);
    const uint32_t source = fxb_provenance_of(frame).source;
    return source && source != fxb_source_id(shard->name, "");
}

/* Shards of one bake never overlap, so none of them retires a record that another is writing. */
static bool is_outdated(const struct fxb_shard *shard, const struct fxb_clip_info *clip,
                        const char *source)
{
    const bool overlaps = shard->first < clip->first + clip->count && shard->last >= clip->first;
    return clip->count == clip->total || shard->first >= clip->total ||
           (overlaps && strcmp(shard->source, source) != 0);
}

bool fxb_shard_stage(struct fxb_job *job, const struct fxb_sink *sink, uint64_t version,
                     struct fxb_error *err)
{
    struct fxb_arena *arena = sink->load->arena;
    const struct fxb_clip_info *clip = sink->clips;
    const char *folder = fxb_path_folder(arena, sink->output.path);
    const char *source = fxb_format(arena, "%016" PRIx64, version);
    const struct fxb_shards *old = fxb_shards_in(job, folder);
    for (const struct fxb_shard *shard = old->items; shard < old->items + old->count; shard++)
        if (strcmp(shard->pattern, fxb_path_name(sink->output.path)) == 0 &&
            strcmp(shard->name, clip->name) == 0 && is_outdated(shard, clip, source))
            fxb_transaction_retire(sink->transaction, shard->path);
    if (!job->request.shard)
        return true;

    const char *file = fxb_path_name(fxb_frame_path(arena, &sink->output, clip->first));
    const char *path = fxb_path_join(
        arena, folder,
        fxb_format(arena, ".%s+%d%s", fxb_path_stem(arena, file), clip->count, ending));
    struct fxb_buffer text = {0};
    print_record(sink, source, file, &text);
    const bool ok =
        fxb_transaction_claim_derived(sink->transaction, path, sink->within, is_record, err) &&
        fxb_transaction_write(sink->transaction, path, text.data, text.size, err);
    fxb_buffer_free(&text);
    return ok;
}
