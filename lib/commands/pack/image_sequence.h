/* What `pack` is given, sorted into animations and lone images. */
#ifndef FXB_COMMANDS_PACK_IMAGE_SEQUENCE_H
#define FXB_COMMANDS_PACK_IMAGE_SEQUENCE_H

#include "asset/flipbook.h"
#include "pipeline/entry.h"

struct fxb_sequence_file {
    const char *path, *folder;
    const char *family; /* its name without the number and the extension; NULL if it has none */
    int number;
    int width, height; /* 0 if it cannot be read */
    bool has_frames;
};

/* Images that belong together, in order; or one file's frames. */
struct fxb_image_sequence {
    struct fxb_clip_info info;
    const struct fxb_sequence_file *files;
    int skipped;   /* blank frames at its start */
    unsigned maps; /* that fxbake wrote beside them */
    bool is_named_by_folder;
    bool has_records;     /* which gave its timing */
    enum fxb_alpha alpha; /* of the files that do not say */

    /* Of a file with frames. */
    int tag;                  /* -1 for all of them */
    bool is_even;             /* longer frames are repeated */
    struct fxb_flipbook book; /* while it is open */
};

/* image_list.c: the images in the job's operands, in natural order, as the inputs of `entry`. */
bool fxb_pack_list_images(struct fxb_job *job, const struct fxb_output_specs *outputs,
                          struct fxb_entry *entry, struct fxb_error *err);
/* Reads their headers. The job's arena owns the result. */
bool fxb_pack_measure_images(struct fxb_job *job, struct fxb_pool *pool,
                             const struct fxb_files *images, struct fxb_sequence_file **out,
                             struct fxb_error *err);

struct fxb_image_sequences {
    struct fxb_image_sequence *items;
    int count;
};

/* image_sequence.c: refuses a gap, and a mix of shards. The job's arena owns the result. */
bool fxb_image_sequences_find(struct fxb_job *job, struct fxb_sequence_file *files, int count,
                              bool wants_even, struct fxb_image_sequences *out,
                              struct fxb_error *err);

/* animated_file.c: adds a sequence for each of the file's tags, or for all its frames. */
bool fxb_animated_file_add(struct fxb_arena *arena, const struct fxb_sequence_file *file,
                           bool wants_even, struct fxb_image_sequences *sequences,
                           struct fxb_error *err);
/* Sets the book, which lasts as long as the arena. It does nothing for other sequences. */
bool fxb_animated_file_open(struct fxb_arena *arena, struct fxb_image_sequence *sequence,
                            struct fxb_error *err);

/* nine_patch.c: for a lone image named X.9.png, sets its name, size and borders. */
bool fxb_nine_patch_read(struct fxb_arena *arena, struct fxb_image_sequence *sequence,
                         struct fxb_error *err);
/* Takes the guides off such an image, in place. */
void fxb_nine_patch_crop(struct fxb_image *image);

#endif
