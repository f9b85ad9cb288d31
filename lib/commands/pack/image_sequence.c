/* Numbered names become animations. */
#include "commands/pack/image_sequence.h"

#include "base/integer.h"
#include "base/path.h"
#include "commands/pack/names.h"
#include "pipeline/incremental/shard.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Files of one family, or a lone image. */
struct run {
    const char *name;
    struct fxb_sequence_file *files;
    int count;
};

struct sorting {
    struct fxb_job *job;
    struct fxb_load load; /* for its arena and notices */
    struct fxb_image_sequences sequences;
    bool wants_even;
    struct fxb_map indexed; /* the folders whose shards are in `records` */
    struct fxb_map records; /* a struct records for each FOLDER/FAMILY */
};

struct records {
    struct fxb_shards shards;
    int start; /* the number in the name of frame 0 */
};

static const char *folder_name(struct fxb_arena *arena, const char *folder)
{
    char real[FXB_PATH_SIZE];
    return fxb_format(arena, "%s", fxb_path_name(fxb_disk_resolve(folder, real) ? real : folder));
}

static int by_number(const void *a, const void *b)
{
    const struct fxb_sequence_file *first = a, *second = b;
    return first->number != second->number ? (first->number > second->number ? 1 : -1)
                                           : strcmp(first->path, second->path);
}

static int by_folder(const void *a, const void *b)
{
    const int order = strverscmp(((const struct fxb_sequence_file *)a)->folder,
                                 ((const struct fxb_sequence_file *)b)->folder);
    return order ? order : by_number(a, b);
}

static bool refuse_gap(const struct run *run, const char *what, int first, int last,
                       struct fxb_error *err)
{
    const char *place = run->files[0].folder;
    if (first == last)
        return fxb_reject(err, place, "\"%s\" has a gap: %s %d is missing", run->name, what, first);
    return fxb_reject(err, place, "\"%s\" has a gap: %ss %d-%d are missing", run->name, what, first,
                      last);
}

/* The run must be numbered from `first` to `last`, as far as it lies between them. */
static bool check_numbers(const struct run *run, int first, int last, struct fxb_error *err)
{
    int wanted = first;
    for (int i = 0; i < run->count && run->files[i].number <= last; i++) {
        const struct fxb_sequence_file *file = &run->files[i];
        if (i && file->number == file[-1].number)
            return fxb_reject(err, file->path, "this has the same number as %s", file[-1].path);
        if (file->number > wanted)
            return refuse_gap(run, "number", wanted, file->number - 1, err);
        wanted += file->number == wanted;
    }
    return wanted > last || refuse_gap(run, "number", wanted, last, err);
}

static int by_first_frame(const void *a, const void *b)
{
    return ((const struct fxb_shard *)a)->first - ((const struct fxb_shard *)b)->first;
}

static bool index_records(struct sorting *sorting, const char *folder, struct fxb_error *err)
{
    struct fxb_arena *arena = sorting->load.arena;
    if (fxb_map_get(&sorting->indexed, folder))
        return true;
    fxb_map_put(&sorting->indexed, arena, folder, sorting);
    const struct fxb_shards *shards = fxb_shards_in(sorting->job, folder);
    if (shards->error) {
        *err = *shards->error;
        return false;
    }
    for (int i = 0; i < shards->count; i++) {
        struct fxb_sequence_file named = {0};
        fxb_name_split(arena, shards->items[i].file, &named);
        if (!named.family || fxb_shard_is_overwritten(arena, &shards->items[i]))
            continue;
        const char *key = fxb_format(arena, "%s/%s", folder, named.family);
        struct records *own = fxb_map_get(&sorting->records, key);
        if (!own)
            fxb_map_put(&sorting->records, arena, key, own = FXB_NEW(arena, struct records, 1));
        *FXB_APPEND(arena, own->shards.items, own->shards.count) = shards->items[i];
        own->start = named.number - shards->items[i].first;
    }
    return true;
}

static bool find_records(struct sorting *sorting, const struct run *run, struct records *found,
                         struct fxb_error *err)
{
    struct fxb_arena *arena = sorting->load.arena;
    struct fxb_shards *shards = &found->shards;
    struct fxb_map seen = {0};
    for (const struct fxb_sequence_file *file = run->files; file < run->files + run->count;
         file++) {
        if (fxb_map_get(&seen, file->folder))
            continue;
        fxb_map_put(&seen, arena, file->folder, sorting);
        if (!index_records(sorting, file->folder, err))
            return false;
        const struct records *own =
            fxb_map_get(&sorting->records, fxb_format(arena, "%s/%s", file->folder, file->family));
        for (int i = 0; own && i < own->shards.count; i++) {
            *FXB_APPEND(arena, shards->items, shards->count) = own->shards.items[i];
            found->start = own->start;
        }
    }
    if (shards->count)
        qsort(shards->items, (size_t)shards->count, sizeof *shards->items, by_first_frame);
    return true;
}

static bool check_records(const struct run *run, const struct fxb_shards *shards,
                          struct fxb_error *err)
{
    const struct fxb_shard *first = shards->items, *end = first + shards->count;
    for (const struct fxb_shard *shard = first; shard < end; shard++)
        if (strcmp(shard->source, first->source) != 0)
            return fxb_reject(err, run->files[0].folder,
                              "\"%s\" is a mix: frames %d-%d and %d-%d come from different "
                              "versions of the source or its options",
                              run->name, first->first, first->last, shard->first, shard->last) ||
                   fxb_hint(err, "bake the older shards again");
    int next = 0;
    const struct fxb_shard *shard = first;
    for (; shard < end && shard->first <= next; shard++)
        next = shard->last >= next ? shard->last + 1 : next;
    return next >= first->total ||
           refuse_gap(run, "frame", next, (shard < end ? shard->first : first->total) - 1, err) ||
           fxb_hint(err, "no shard has left a record of that; bake it, or wait for it");
}

static bool take_recorded(struct sorting *sorting, const struct run *run,
                          const struct fxb_shards *shards, int start,
                          struct fxb_image_sequence *sequence, struct fxb_error *err)
{
    const struct fxb_shard *shard = shards->items;
    if (!check_records(run, shards, err) ||
        !check_numbers(run, start, start + shard->total - 1, err))
        return false;
    if (run->count > shard->total)
        fxb_load_notice(&sorting->load, "%d files of \"%s\" are from no shard, and are left out",
                        run->count - shard->total, run->name);
    while (sequence->files->number < start)
        sequence->files++;
    sequence->has_records = true;
    sequence->maps = (unsigned)shard->maps;
    sequence->alpha = shard->premultiplied ? FXB_ALPHA_PREMULTIPLIED : FXB_ALPHA_STRAIGHT;
    sequence->info =
        (struct fxb_clip_info){.name = shard->name,
                               .density = shard->density,
                               .count = shard->total,
                               .total = shard->total,
                               .fps = shard->fps,
                               .loop = shard->loop,
                               .is_pixel_art = shard->pixel_art,
                               .tiles = (unsigned)shard->tiles,
                               .is_swept = !isnan(shard->value),
                               .swept = shard->value,
                               .maps = (unsigned)shard->drawn_maps,
                               .inputs = shard->inputs ? strtoull(shard->inputs, NULL, 16) : 0};
    return true;
}

static bool add_run(struct sorting *sorting, const struct run *run, struct fxb_error *err)
{
    struct fxb_arena *arena = sorting->load.arena;
    if (run->files->has_frames)
        return fxb_animated_file_add(arena, run->files, sorting->wants_even, &sorting->sequences,
                                     err);
    struct fxb_image_sequence *sequence =
        FXB_APPEND(arena, sorting->sequences.items, sorting->sequences.count);
    sequence->files = run->files;
    struct records records = {0};
    if (run->files->family && !find_records(sorting, run, &records, err))
        return false;
    if (records.shards.count)
        return take_recorded(sorting, run, &records.shards, records.start, sequence, err);
    if (run->count == 1) {
        sequence->info = (struct fxb_clip_info){.name = fxb_path_stem(arena, run->files->path),
                                                .is_lone_image = true,
                                                .count = 1,
                                                .total = 1};
        return true;
    }
    const int first = run->files[0].number, last = run->files[run->count - 1].number;
    sequence->info = (struct fxb_clip_info){
        .name = run->name, .first = first, .count = run->count, .total = last + 1};
    return check_numbers(run, first, last, err) ||
           fxb_hint(err, "numbered images are an animation; supply the frames, or keep them apart "
                         "with --keep-names");
}

/* As in icon_16, icon_32 and icon_48. */
static bool is_numbered_by_size(const struct run *family)
{
    for (const struct fxb_sequence_file *file = family->files; file < family->files + family->count;
         file++)
        if (file->number != file->width && file->number != file->height)
            return false;
    return true;
}

/* Parts of one bake may lie in several folders, if their numbers do not repeat. */
static bool is_one_bake(struct sorting *sorting, const struct run *family)
{
    const struct fxb_sequence_file *files = family->files;
    const bool has_shards = fxb_shards_in(sorting->job, files->folder)->count;
    const uint32_t source = has_shards ? 0 : fxb_provenance_of(files->path).source;
    bool is_one = family->name[0] || has_shards;
    for (int i = 1; is_one && i < family->count; i++)
        if (strcmp(files[i].folder, files[i - 1].folder) != 0)
            is_one = files[i].number != files[i - 1].number &&
                     (has_shards || (source && fxb_provenance_of(files[i].path).source == source));
    return is_one;
}

/* Otherwise each folder's are an animation of their own. */
static bool add_family(struct sorting *sorting, struct run *family, struct fxb_error *err)
{
    struct fxb_arena *arena = sorting->load.arena;
    struct fxb_sequence_file *files = family->files;
    qsort(files, (size_t)family->count, sizeof *files, by_number);
    if (is_numbered_by_size(family) && !fxb_provenance_of(files->path).source) {
        for (int i = 0; i < family->count; i++)
            if (!add_run(sorting, &(struct run){NULL, &files[i], 1}, err))
                return false;
        return true;
    }
    if (is_one_bake(sorting, family))
        return add_run(sorting, family, err);

    qsort(files, (size_t)family->count, sizeof *files, by_folder);
    for (int i = 0; i < family->count;) {
        struct run run = {fxb_format(arena, "%s%s%s", folder_name(arena, files[i].folder),
                                     family->name[0] ? "_" : "", family->name),
                          &files[i], 0};
        for (; i < family->count && strcmp(files[i].folder, run.files->folder) == 0; i++)
            run.count++;
        if (!add_run(sorting, &run, err))
            return false;
        sorting->sequences.items[sorting->sequences.count - 1].is_named_by_folder = run.count > 1;
    }
    return true;
}

/* The maps that a bake without shards wrote beside the frames. */
static void find_maps(struct sorting *sorting, struct fxb_image_sequence *sequence)
{
    for (enum fxb_plane plane = FXB_FIRST_MAP; plane < FXB_PLANE_COUNT; plane++)
        if (fxb_provenance_of(fxb_plane_path(sorting->load.arena, sequence->files->path, plane))
                .source)
            sequence->maps |= 1U << plane;
    sequence->info.maps = sequence->maps & ~(1U << FXB_PLANE_MOTION);
}

/* A frame's maps are its planes, and no animation of their own. */
static void drop_maps(struct sorting *sorting)
{
    struct fxb_arena *arena = sorting->load.arena;
    struct fxb_map paths = {0};
    for (const struct fxb_image_sequence *sequence = sorting->sequences.items;
         sequence < sorting->sequences.items + sorting->sequences.count; sequence++)
        for (enum fxb_plane plane = FXB_FIRST_MAP; plane < FXB_PLANE_COUNT; plane++)
            for (int i = 0; fxb_plane_is_in(plane, sequence->maps) && i < sequence->info.count; i++)
                fxb_map_put(&paths, arena, fxb_plane_path(arena, sequence->files[i].path, plane),
                            sorting);
    int kept = 0;
    for (int i = 0; i < sorting->sequences.count; i++)
        if (!fxb_map_get(&paths, sorting->sequences.items[i].files->path))
            sorting->sequences.items[kept++] = sorting->sequences.items[i];
    sorting->sequences.count = kept;
}

static bool complete(struct sorting *sorting, struct fxb_image_sequence *sequence,
                     struct fxb_error *err)
{
    struct fxb_clip_info *info = &sequence->info;
    for (int i = 0; i < (sequence->files->has_frames ? 1 : info->count); i++) {
        info->width = MAX(info->width, sequence->files[i].width);
        info->height = MAX(info->height, sequence->files[i].height);
    }
    if (!sequence->has_records && !info->is_lone_image && !sequence->files->has_frames)
        find_maps(sorting, sequence);
    return fxb_nine_patch_read(sorting->load.arena, sequence, err);
}

/* An image such as panel.9.png is a nine-patch, unless it has a neighbour in panel.8.png or
 * panel.10.png. */
static bool is_nine_patch(struct fxb_arena *arena, const char *path)
{
    const int length = (int)(strlen(path) - strlen("9.png"));
    return fxb_path_ends_with(path, ".9.png") &&
           !fxb_file_exists(fxb_format(arena, "%.*s8.png", length, path)) &&
           !fxb_file_exists(fxb_format(arena, "%.*s10.png", length, path));
}

bool fxb_image_sequences_find(struct fxb_job *job, struct fxb_sequence_file *files, int count,
                              bool wants_even, struct fxb_image_sequences *out,
                              struct fxb_error *err)
{
    struct fxb_arena *arena = job->arena;
    int run_count = 0;
    struct fxb_map by_family = {0};
    struct run *runs = FXB_NEW(arena, struct run, count);
    for (struct fxb_sequence_file *file = files; file < files + count; file++) {
        file->folder = fxb_path_folder(arena, file->path);
        if (!job->request.keep_names && !file->has_frames && !is_nine_patch(arena, file->path))
            fxb_name_split(arena, file->path, file);
        struct run *run = file->family ? fxb_map_get(&by_family, file->family) : NULL;
        if (!run)
            run = &runs[run_count++];
        if (file->family && !run->name) {
            run->name = fxb_family_name(arena, file->family);
            fxb_map_put(&by_family, arena, file->family, run);
        }
        *FXB_APPEND(arena, run->files, run->count) = *file;
    }
    struct sorting sorting = {.job = job, .load = {.arena = arena}, .wants_even = wants_even};
    for (struct run *run = runs; run < runs + run_count; run++)
        if (!(run->name ? add_family(&sorting, run, err) : add_run(&sorting, run, err)))
            return false;
    for (int i = 0; i < sorting.sequences.count; i++)
        if (!complete(&sorting, &sorting.sequences.items[i], err))
            return false;
    drop_maps(&sorting);
    fxb_names_make_unique(arena, &sorting.sequences);
    fxb_job_notices(job, NULL, &sorting.load);
    *out = sorting.sequences;
    return true;
}
