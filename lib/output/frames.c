/* The sinks that write each frame as it is: a sequence, a still and raw bytes. */
#include "base/file.h"
#include "base/integer.h"
#include "base/path.h"
#include "image/picture.h"
#include "output/leftover.h"
#include "output/maps/channels.h"
#include "output/maps/map.h"

#include <errno.h>
#include <string.h>

/* Too few to keep the threads busy, unless each is shared among them. */
enum { FEW_FRAMES = 4 };

/* One plane's files. A still is a sequence of one, with no number. */
struct sequence {
    struct fxb_series series;
    struct fxb_provenance record;
    bool may_have_leftovers;
};

/* A frame's scratch holds the file of each plane in turn, and then this. */
struct file_ends {
    size_t at[FXB_PLANE_COUNT];
};

/* The plane as it is stored. That is the frame's own, or else lies in `copy`. */
static struct fxb_picture stored_picture(const struct fxb_sink *sink, const struct fxb_frame *frame,
                                         enum fxb_plane plane, struct fxb_buffer *copy)
{
    const struct fxb_output *output = &sink->output;
    if (plane == FXB_PLANE_COLOR && !output->bleed)
        return fxb_stored_color(output, sink->clips[frame->clip].density, frame, copy);
    struct fxb_picture picture = fxb_picture_of(NULL, frame->width, frame->height, output->type);
    uint8_t *pixels = fxb_buffer_resize(copy, fxb_picture_bytes(&picture));
    picture.pixels = pixels;
    if (plane == FXB_PLANE_COLOR) {
        memcpy(pixels, frame->planes[plane], copy->size);
        fxb_bleed_picture(&picture, output->bleed);
    } else {
        fxb_map_cut(plane, output, sink->clips->density, frame, 0, 0, &picture);
    }
    return picture;
}

static const struct sequence *sequence_of(const struct fxb_sink *sink, enum fxb_plane plane)
{
    return (const struct sequence *)sink->state + plane;
}

static const char *frame_path(const struct fxb_sink *sink, const struct fxb_frame *frame,
                              enum fxb_plane plane, char path[FXB_PATH_SIZE])
{
    return fxb_series_path(&sequence_of(sink, plane)->series, frame->number - sink->clips->first,
                           path);
}

static bool encode_plane(const struct fxb_sink *sink, const struct fxb_frame *frame,
                         enum fxb_plane plane, struct fxb_buffer *file, struct fxb_error *err)
{
    struct fxb_buffer copy = {0};
    const struct fxb_picture picture = stored_picture(sink, frame, plane, &copy);
    struct fxb_pool *pool = sink->clips->total <= FEW_FRAMES ? sink->pool : NULL;
    const bool ok =
        fxb_sink_encode(sink, plane, &picture, sequence_of(sink, plane)->record, pool, file, err);
    fxb_buffer_free(&copy);
    return ok;
}

static bool stage_files(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *files, struct fxb_error *err)
{
    struct file_ends ends;
    memcpy(&ends, files->data + files->size - sizeof ends, sizeof ends);
    size_t start = 0;
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; start = ends.at[plane++]) {
        char path[FXB_PATH_SIZE];
        if (fxb_plane_is_in(plane, sink->output.maps) &&
            !fxb_transaction_write(sink->transaction, frame_path(sink, frame, plane, path),
                                   files->data + start, ends.at[plane] - start, err))
            return false;
    }
    return true;
}

static bool prepare_files(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *files, struct fxb_error *err)
{
    bool ok = encode_plane(sink, frame, FXB_PLANE_COLOR, files, err);
    struct file_ends ends = {{[FXB_PLANE_COLOR] = files->size}};
    for (enum fxb_plane plane = FXB_FIRST_MAP; ok && plane < FXB_PLANE_COUNT; plane++) {
        struct fxb_buffer map = {0};
        ok = !fxb_plane_is_in(plane, sink->output.maps) ||
             encode_plane(sink, frame, plane, &map, err);
        if (map.size)
            fxb_buffer_add(files, map.data, map.size);
        ends.at[plane] = files->size;
        fxb_buffer_free(&map);
    }
    fxb_buffer_add(files, &ends, sizeof ends);
    return ok && stage_files(sink, frame, files, err);
}

static struct sequence plan_sequence(const struct fxb_sink *sink, enum fxb_plane plane)
{
    struct fxb_arena *arena = sink->load->arena;
    const struct fxb_clip_info *clip = sink->clips;
    const char *path = sink->output.path;
    if (fxb_path_ends_with(path, "/"))
        path = fxb_format(arena, "%s%s_%%04d.png", path, clip->name);
    struct sequence sequence = {
        .series = {fxb_plane_path(arena, path, plane), .count = clip->count,
                   .first = (int64_t)sink->output.start_number + clip->first},
        .record = {.source = fxb_source_id(clip->name, fxb_planes[plane].suffix)}};
    const bool is_written = fxb_plane_is_in(plane, sink->output.maps);
    if (sink->output.kind == FXB_OUTPUT_STILL) {
        /* The user has named the colour's file, so it is never removed. */
        sequence.record.source = plane == FXB_PLANE_COLOR ? 0 : sequence.record.source;
        sequence.may_have_leftovers = !is_written;
        return sequence;
    }
    fxb_series_from_pattern(arena, sequence.series.prefix, &sequence.series);
    sequence.record.first = (uint32_t)sink->output.start_number;
    sequence.record.count = (uint32_t)clip->total;
    sequence.may_have_leftovers =
        is_written ? clip->count == clip->total &&
                         fxb_folder_index_has_more(sink->folders, &sequence.series)
                   : fxb_folder_index_has_any(sink->folders, &sequence.series);
    return sequence;
}

static void note_whole_blocks(struct fxb_sink *sink)
{
    const struct fxb_clip_info *clip = sink->clips;
    const int block = fxb_output_block(&sink->output);
    const unsigned grown = (clip->width % block ? 1U : 0) | (clip->height % block ? 2U : 0);
    const char *how = !(grown & clip->tiles) ? "padded"
                      : grown & ~clip->tiles ? "stretched and padded"
                                             : "stretched";
    if (grown)
        fxb_load_notice(sink->load, "%s: %s from %dx%d to %dx%d, which are whole blocks",
                        sink->output.path, how, clip->width, clip->height,
                        fxb_round_up(clip->width, block), fxb_round_up(clip->height, block));
}

static bool open_files(struct fxb_sink *sink, struct fxb_error *err)
{
    struct sequence *sequences = sink->state =
        FXB_NEW(sink->load->arena, struct sequence, FXB_PLANE_COUNT);
    note_whole_blocks(sink);
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++) {
        sequences[plane] = plan_sequence(sink, plane);
        if (fxb_plane_is_in(plane, sink->output.maps) &&
            !fxb_transaction_claim_series(sink->transaction, &sequences[plane].series, sink->within,
                                          plane == FXB_PLANE_COLOR ? NULL : fxb_picture_is_ours,
                                          err))
            return false;
    }
    return true;
}

static bool finish_files(struct fxb_sink *sink, struct fxb_error *err)
{
    (void)err;
    const bool is_whole =
        sink->output.kind == FXB_OUTPUT_SEQUENCE && sink->clips->count == sink->clips->total;
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++) {
        const struct sequence *sequence = sequence_of(sink, plane);
        if (sequence->may_have_leftovers && !fxb_plane_is_in(plane, sink->output.maps))
            fxb_retire_series(sink, &sequence->series, sequence->record.source);
        if (sequence->may_have_leftovers && is_whole)
            fxb_retire_frames(sink, &sequence_of(sink, FXB_PLANE_COLOR)->series, &sequence->series,
                              sequence->record.source);
    }
    return true;
}

const struct fxb_sink_class fxb_files_sink = {
    .open = open_files,
    .prepare = prepare_files,
    .repeat = stage_files,
    .finish = finish_files,
};

static bool open_raw(struct fxb_sink *sink, struct fxb_error *err)
{
    (void)sink;
    if (!fxb_standard_output_for_bytes()) {
        fxb_error_set(err, FXB_BAD_INPUT, NULL, 0, "raw frames cannot go to a terminal");
        return fxb_hint(err, "send standard output to a pipe or a file");
    }
    return true;
}

static bool prepare_raw(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)err;
    stored_picture(sink, frame, FXB_PLANE_COLOR, scratch);
    return true;
}

static bool write_raw(struct fxb_sink *sink, const struct fxb_frame *frame,
                      struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)sink;
    const void *pixels =
        scratch->size ? (const void *)scratch->data : frame->planes[FXB_PLANE_COLOR];
    return fxb_write_all(FXB_STANDARD_OUTPUT, pixels,
                         4 * (size_t)frame->width * (size_t)frame->height) ||
           fxb_fail(err, NULL, "cannot write to standard output: %s", strerror(errno));
}

const struct fxb_sink_class fxb_raw_sink = {
    .open = open_raw, .prepare = prepare_raw, .write = write_raw};
