/* Files that an earlier bake wrote, and that the present one has no use for. */
#ifndef FXB_OUTPUT_LEFTOVER_H
#define FXB_OUTPUT_LEFTOVER_H

#include "output/sink.h"

/* The numbered files of folders, each listed once. Start from {.arena = ...}. Not thread-safe. */
struct fxb_folder_index {
    struct fxb_arena *arena;
    struct fxb_map ranges;
};

/* False if the folder, when it was listed, had no file that fits the series but lies outside it. It
 * spares many sequences in one folder from each reading all the others' names. */
bool fxb_folder_index_has_more(struct fxb_folder_index *index, const struct fxb_series *series);
/* The same, for a file that fits it at all. */
bool fxb_folder_index_has_any(struct fxb_folder_index *index, const struct fxb_series *series);

/* For a file whose record names the sink's source: retires it if it has not changed. */
bool fxb_retire_if_intact(struct fxb_sink *sink, const char *path);
/* Tells of a file that looks left over, but cannot be shown to be. */
void fxb_note_kept(struct fxb_sink *sink, const char *path);
/* For a map that is no longer written: retires its files whose records name `source`. */
void fxb_retire_series(struct fxb_sink *sink, const struct fxb_series *series, uint32_t source);
/* `colors` is a whole animation, all staged, and `series` is that or one of its maps, whose files'
 * records name `source`. Retires what lies outside it of the bakes that it supersedes. */
void fxb_retire_frames(struct fxb_sink *sink, const struct fxb_series *colors,
                       const struct fxb_series *series, uint32_t source);

#endif
