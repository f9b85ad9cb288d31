/* A lossy file's pixels cannot tell its encoder's noise from a small change, nor which options made
 * them. So its provenance record holds hashes of both, for --check. So does that of a picture whose
 * simulation magnifies a device's rounding. */
#ifndef FXB_OUTPUT_LOSSY_H
#define FXB_OUTPUT_LOSSY_H

#include "base/provenance.h"
#include "output/sink.h"

/* A video, a GIF, a palette PNG, a KTX file, or a DDS file in any format but rgba. */
bool fxb_output_is_lossy(const struct fxb_output *output);
/* The record of one of the sink's pictures, with the hashes if it needs them. */
struct fxb_provenance fxb_lossy_picture_record(const struct fxb_sink *sink,
                                               struct fxb_provenance record);
/* The record of a video or a GIF, as text for its comment. `options` is a hash of the encoder's. */
void fxb_lossy_comment(const struct fxb_sink *sink, uint64_t options, struct fxb_buffer *text);

#endif
