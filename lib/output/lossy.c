#include "output/lossy.h"

#include "base/hash.h"
#include "base/path.h"

bool fxb_output_is_lossy(const struct fxb_output *output)
{
    return output->kind == FXB_OUTPUT_VIDEO || fxb_path_ends_with(output->path, ".gif") ||
           output->colors || fxb_path_ends_with(output->path, ".ktx") ||
           (fxb_path_ends_with(output->path, ".dds") && output->dds_format != FXB_DDS_RGBA);
}

static struct fxb_provenance with_hashes(const struct fxb_sink *sink, uint64_t options,
                                         struct fxb_provenance record)
{
    uint64_t inputs = options;
    for (const struct fxb_clip_info *clip = sink->clips; clip < sink->clips + sink->clip_count;
         clip++)
        inputs =
            fxb_hash((uint64_t[]){clip->inputs, (uint64_t)clip->first}, 2 * sizeof inputs, inputs);
    /* Neither is ever 0 by chance, since that stands for none. */
    record.inputs = sink->clips->inputs ? (uint32_t)inputs | 1 : 0;
    if (!record.source)
        record.options = (uint32_t)options | 1;
    return record;
}

struct fxb_provenance fxb_lossy_picture_record(const struct fxb_sink *sink,
                                               struct fxb_provenance record)
{
    const struct fxb_output *output = &sink->output;
    /* A sequence's record has no room for them. */
    if (output->kind == FXB_OUTPUT_SEQUENCE ||
        !(fxb_output_is_lossy(output) || sink->clips->drawing & FXB_DRAWS_FED_STATE))
        return record;
    /* The header and the metadata show the others. */
    const double keys[] = {
        output->bleed,
        output->layout,
        output->crop,
        output->padding,
        output->extrude,
        output->has_nine_slice,
        output->normal_map,
        fxb_plane_is_in(FXB_PLANE_NORMAL, output->pictures) ? output->normal_strength : 0,
        output->normal_green,
        output->has_motion_scale ? output->motion_scale : 0,
        output->alpha == FXB_ALPHA_RAW};
    uint64_t options = fxb_hash(keys, sizeof keys, (uint64_t)output->colors);
    for (int i = 0; i < output->source_count; i++)
        options = fxb_hash_text(output->sources[i].name, options);
    return with_hashes(sink, options, record);
}

void fxb_lossy_comment(const struct fxb_sink *sink, uint64_t options, struct fxb_buffer *text)
{
    fxb_buffer_resize(text, FXB_PROVENANCE_SIZE);
    fxb_provenance_write(with_hashes(sink, options, (struct fxb_provenance){0}), text, 0);
}
