#include "commands/pack/guard.h"

#include "base/path.h"
#include "image/picture.h"
#include "output/atlas/files.h"

/* Where the inputs lie, by real paths. */
struct neighbourhood {
    struct fxb_arena *arena;
    struct fxb_map spellings, folders;
    struct fxb_map parents, shared_parents; /* of one of those folders, and of several */
};

static void add_folder(struct neighbourhood *around, const char *spelling)
{
    struct fxb_arena *arena = around->arena;
    if (fxb_map_get(&around->spellings, spelling))
        return;
    fxb_map_put(&around->spellings, arena, spelling, around);
    const char *folder = fxb_folder_resolve(arena, spelling);
    if (!folder || fxb_map_get(&around->folders, folder))
        return;
    fxb_map_put(&around->folders, arena, folder, around);
    const char *parent = fxb_path_folder(arena, folder);
    fxb_map_put(fxb_map_get(&around->parents, parent) ? &around->shared_parents : &around->parents,
                arena, parent, around);
}

/* In a folder of inputs, or in one beside several of those. */
static bool is_among(struct neighbourhood *around, const struct fxb_files *inputs, const char *path)
{
    struct fxb_arena *arena = around->arena;
    const bool is_listed = around->spellings.count > 0;
    for (int i = 0; !is_listed && i < inputs->count; i++)
        add_folder(around, fxb_path_folder(arena, inputs->items[i].path));
    const char *folder = fxb_folder_resolve(arena, fxb_path_folder(arena, path));
    return folder && (fxb_map_get(&around->folders, folder) ||
                      fxb_map_get(&around->shared_parents, fxb_path_folder(arena, folder)));
}

/* A frame of ours is as much an input as any other image, so a sheet replaces only a sheet. */
static bool is_foreign_image(const struct fxb_output *output, const char *path)
{
    struct fxb_image image;
    struct fxb_error ignored;
    return !(output->kind == FXB_OUTPUT_SHEET ? fxb_sheet_is_on_disk(output)
                                              : fxb_file_is(path, fxb_picture_is_ours)) &&
           fxb_picture_measure(path, &image, &ignored);
}

static bool has_extension(const struct fxb_files *inputs, const char *extension)
{
    for (int i = 0; i < inputs->count; i++)
        if (fxb_path_ends_with(inputs->items[i].path, extension))
            return true;
    return false;
}

static bool check_sink(struct neighbourhood *around, const struct fxb_files *inputs,
                       const struct fxb_sink *sink, struct fxb_error *err)
{
    const struct fxb_output *output = &sink->output;
    const int count = output->kind == FXB_OUTPUT_SEQUENCE ? sink->clips->count : 1;
    if (output->kind == FXB_OUTPUT_RAW || !is_among(around, inputs, output->path))
        return true;
    /* A video is mistaken for an input only among others of its kind. */
    if (output->kind & (FXB_OUTPUT_VIDEO | FXB_OUTPUT_ANIMATION) &&
        !has_extension(inputs, fxb_path_extension(output->path)))
        return true;
    for (int i = 0; i < count; i++) {
        const char *path = fxb_frame_path(around->arena, output, sink->clips->first + i);
        if (is_foreign_image(output, path))
            return fxb_reject(err, path,
                              "this image lies among the inputs, and would be replaced") ||
                   fxb_hint(err, "give -o a name of its own, or use --force");
    }
    return true;
}

bool fxb_pack_check_outputs(struct fxb_output_group *group, struct fxb_error *err)
{
    const struct fxb_request *request = &group->job->request;
    struct neighbourhood around = {.arena = fxb_arena_create()};
    bool ok = true;
    for (int i = 0; ok && !request->force && !request->check && i < group->output_count; i++)
        ok = check_sink(&around, &group->leader->inputs, &group->outputs[i]->sink_queue.sink, err);
    fxb_arena_free(around.arena);
    return ok;
}
