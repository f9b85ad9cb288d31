/* A GIF, an APNG, a video or the like among `pack`'s inputs. It is held in memory only while it is
 * read. */
#include "asset/image_store.h"
#include "asset/sheet/listing.h"
#include "base/limits.h"
#include "base/path.h"
#include "commands/pack/image_sequence.h"

static bool list_frames(struct fxb_arena *arena, const char *path, struct fxb_sheet_listing *out,
                        struct fxb_error *err)
{
    struct fxb_load *load = FXB_NEW(arena, struct fxb_load, 1);
    struct fxb_image_reader *reader = FXB_NEW(arena, struct fxb_image_reader, 1);
    const struct fxb_source *file;
    load->arena = arena;
    *out = (struct fxb_sheet_listing){.load = load};
    if (!fxb_image_read(load, path, &file, err))
        return false;
    *reader = (struct fxb_image_reader){arena, path, fxb_source_bytes(file), .layer = NULL};
    return fxb_image_reader_open(reader, err) && fxb_sheet_list_reader(out, file, reader, err);
}

static bool take_frames(struct fxb_sheet_listing *listing, struct fxb_image_sequence *sequence,
                        struct fxb_error *err)
{
    struct fxb_flipbook *book = &sequence->book;
    if (sequence->tag >= listing->clip_count)
        return fxb_reject(err, sequence->files->path, "the file changed while it was being packed");
    if (!(sequence->tag < 0
              ? fxb_sheet_take_clip(listing, NULL, book, err)
              : fxb_sheet_take_tag(listing, &listing->clips[sequence->tag].tag, book, err))) {
        const struct fxb_error cause = *err;
        return fxb_reject(err, sequence->files->path, "%s", cause.message);
    }
    if (sequence->is_even)
        *book = fxb_flipbook_even(listing->load->arena, book, FXB_MAX_FRAMES);
    return true;
}

static void describe(struct fxb_arena *arena, const char *tag, struct fxb_image_sequence *sequence)
{
    const struct fxb_flipbook *book = &sequence->book;
    const char *stem = fxb_path_stem(arena, sequence->files->path);
    const double pace = book->count / fxb_flipbook_length(book);
    double *starts = book->starts ? FXB_NEW(arena, double, book->count + 1) : NULL;
    for (int i = 0; starts && i <= book->count; i++)
        starts[i] = book->starts[i] * pace;
    sequence->has_records = book->fps * pace >= FXB_MIN_RATE && book->fps * pace <= FXB_MAX_RATE;
    sequence->info =
        (struct fxb_clip_info){.name = tag ? fxb_format(arena, "%s_%s", stem, tag) : stem,
                               .density = 1,
                               .count = book->count,
                               .total = book->count,
                               .fps = fxb_rate_of(sequence->has_records ? book->fps * pace : 1),
                               .starts = starts,
                               .loop = !book->plays_once};
    sequence->book = (struct fxb_flipbook){0};
}

bool fxb_animated_file_add(struct fxb_arena *arena, const struct fxb_sequence_file *file,
                           bool wants_even, struct fxb_image_sequences *sequences,
                           struct fxb_error *err)
{
    struct fxb_arena *own = fxb_arena_create();
    struct fxb_sheet_listing listing;
    bool ok = list_frames(own, file->path, &listing, err);
    for (int tag = listing.clip_count ? 0 : -1; ok && tag < listing.clip_count; tag++) {
        struct fxb_image_sequence *sequence = FXB_APPEND(arena, sequences->items, sequences->count);
        *sequence = (struct fxb_image_sequence){.files = file, .tag = tag, .is_even = wants_even};
        if ((ok = take_frames(&listing, sequence, err)))
            describe(arena, tag < 0 ? NULL : listing.clips[tag].tag.name, sequence);
    }
    fxb_arena_free(own);
    return ok;
}

bool fxb_animated_file_open(struct fxb_arena *arena, struct fxb_image_sequence *sequence,
                            struct fxb_error *err)
{
    struct fxb_sheet_listing listing;
    return !sequence->files->has_frames ||
           (list_frames(arena, sequence->files->path, &listing, err) &&
            take_frames(&listing, sequence, err) &&
            (sequence->book.count >= sequence->skipped + sequence->info.count ||
             fxb_reject(err, sequence->files->path, "the file changed while it was being packed")));
}
