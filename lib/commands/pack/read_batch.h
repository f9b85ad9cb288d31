/* Where `pack`'s frames come from: image files, decoded into the planes that the sinks ask for. */
#ifndef FXB_COMMANDS_PACK_READ_BATCH_H
#define FXB_COMMANDS_PACK_READ_BATCH_H

#include "commands/pack/image_sequence.h"
#include "pipeline/encode_queue.h"

/* A batch's `fill` and `release`. Its context is a struct fxb_image_sequence. */
bool fxb_pack_read_batch(struct fxb_batch *batch, struct fxb_error *err);
void fxb_pack_release_batch(struct fxb_batch *batch);
/* Leaves out the blank frames at its ends, unless all are. */
bool fxb_pack_trim_blank(struct fxb_image_sequence *sequence, struct fxb_error *err);

#endif
