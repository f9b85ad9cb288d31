/* The .meta file of a page or a map. Unity fills in the settings that are left out. */
#include "output/metadata/unity/unity.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TEXTURE, NORMAL_MAP, SPRITE = 8 };
enum { CUSTOM_PIVOT = 9, PIXELS_PER_UNIT = 100 };

/* From the path within its project, so that it is the only one there, and the same on every
 * machine. */
static const char *new_guid(const struct fxb_sheet *sheet, const char *image)
{
    const char *folder =
        fxb_folder_resolve(sheet->arena, fxb_path_folder(sheet->arena, sheet->output->path));
    const char *inner = "";
    for (const char *at = fxb_format(sheet->arena, "%s/", folder ? folder : "");
         (at = strstr(at, "/Assets/")); at++)
        inner = at;
    const uint64_t half = fxb_hash_text(image, fxb_hash_text(inner, 0));
    return fxb_format(sheet->arena, "%016" PRIx64 "%016" PRIx64, half, fxb_hash_text(image, half));
}

static bool is_srgb(const struct fxb_output *output, enum fxb_plane plane)
{
    return fxb_planes[plane].has_curve && !output->is_linear &&
           !(plane == FXB_PLANE_COLOR && output->channels);
}

/* Unity recolours the clear pixels of such an image. */
static bool is_transparency(const struct fxb_output *output, enum fxb_plane plane)
{
    return fxb_plane_output(output, plane).alpha == FXB_ALPHA_STRAIGHT;
}

const char *fxb_unity_new_texture(const struct fxb_sheet *sheet, int page, enum fxb_plane plane)
{
    const struct fxb_output *output = sheet->output;
    const bool is_normal = plane == FXB_PLANE_NORMAL, is_pixel_art = sheet->clips->is_pixel_art;
    const bool is_exact =
        is_pixel_art || plane == FXB_PLANE_MOTION || plane == FXB_PLANE_DEPTH || output->channels;
    return fxb_format(sheet->arena,
                      "fileFormatVersion: 2\n"
                      "guid: %s\n"
                      "TextureImporter:\n"
                      "  internalIDToNameTable: []\n"
                      "  externalObjects: {}\n"
                      "  serializedVersion: 12\n"
                      "  mipmaps:\n"
                      "    enableMipMap: 0\n"
                      "    sRGBTexture: %d\n"
                      "  bumpmap:\n"
                      "    convertToNormalMap: 0\n"
                      "    flipGreenChannel: %d\n"
                      "  maxTextureSize: 16384\n"
                      "  textureSettings:\n"
                      "    serializedVersion: 2\n"
                      "    filterMode: %d\n"
                      "    aniso: 1\n"
                      "    mipBias: 0\n"
                      "    wrapU: %d\n"
                      "    wrapV: %d\n"
                      "    wrapW: 1\n"
                      "  nPOTScale: 0\n"
                      "  spriteMode: 0\n"
                      "  spriteMeshType: 0\n"
                      "  spritePixelsToUnits: %.7g\n"
                      "  alphaUsage: 1\n"
                      "  alphaIsTransparency: %d\n"
                      "  textureType: %d\n"
                      "  textureShape: 1\n"
                      "  platformSettings:\n"
                      "  - serializedVersion: 3\n"
                      "    buildTarget: DefaultTexturePlatform\n"
                      "    maxTextureSize: 16384\n"
                      "    textureFormat: -1\n"
                      "    textureCompression: %d\n"
                      "    compressionQuality: 50\n"
                      "    overridden: 0\n"
                      "  spriteSheet:\n"
                      "    serializedVersion: 2\n"
                      "    sprites: []\n"
                      "    nameFileIdTable: {}\n"
                      "  userData: \n"
                      "  assetBundleName: \n"
                      "  assetBundleVariant: \n",
                      new_guid(sheet, fxb_sheet_plane_image(sheet, page, plane)),
                      is_srgb(output, plane), is_normal && output->normal_green == FXB_GREEN_DOWN,
                      !is_pixel_art, sheet->frame_count > 1 || !(sheet->clips->tiles & 1),
                      sheet->frame_count > 1 || !(sheet->clips->tiles & 2),
                      PIXELS_PER_UNIT * sheet->scale, is_transparency(output, plane),
                      is_normal ? NORMAL_MAP : DEFAULT_TEXTURE, !is_exact);
}

/* From the name alone, so that it outlasts a change in the frames' number. */
static const char *new_id(struct fxb_arena *arena, const char *name)
{
    return fxb_format(arena, "%" PRIu64, fxb_hash_text(name, 0) >> 12 | 1);
}

struct slicing {
    const struct fxb_sheet *sheet;
    /* From "id ID" and "name NAME" to a struct fxb_yaml_entry, which loses its node when taken. */
    struct fxb_map old;
    struct fxb_buffer sprites, names, ids;
};

static double number_in(struct fxb_yaml_entry mapping, const char *key)
{
    return strtod(fxb_yaml_text(mapping, key), NULL);
}

static void add_sprite(struct slicing *slicing, struct fxb_yaml_entry sprite)
{
    const char *name = fxb_yaml_quoted(slicing->sheet->arena, fxb_yaml_text(sprite, "name")),
               *id = fxb_yaml_text(sprite, "internalID");
    fxb_yaml_print(sprite, &slicing->sprites);
    fxb_buffer_printf(&slicing->names, "  - first:\n      213: %s\n    second: %s\n", id, name);
    fxb_buffer_printf(&slicing->ids, "      %s: %s\n", name, id);
}

static struct fxb_yaml_entry new_sprite(struct fxb_arena *arena, const char *name)
{
    struct fxb_yaml_entry list;
    struct fxb_error err;
    if (!fxb_yaml_parse(arena, "",
                        fxb_format(arena,
                                   "    - serializedVersion: 2\n"
                                   "      name: %s\n"
                                   "      rect:\n"
                                   "      alignment: 0\n"
                                   "      pivot:\n"
                                   "      border: {x: 0, y: 0, z: 0, w: 0}\n"
                                   "      outline: []\n"
                                   "      physicsShape: []\n"
                                   "      tessellationDetail: 0\n"
                                   "      bones: []\n"
                                   "      spriteID: %016" PRIx64 "0800000000000000\n"
                                   "      internalID: %s\n"
                                   "      vertices: []\n"
                                   "      indices: \n"
                                   "      edges: []\n"
                                   "      weights: []\n",
                                   fxb_yaml_quoted(arena, name), fxb_hash_text(name, 1),
                                   new_id(arena, name)),
                        &list, &err))
        fxb_fatal("a sprite's name cannot be written");
    return fxb_yaml_item(list, 0);
}

/* It may have been renamed, or sliced by hand before. */
static struct fxb_yaml_entry take_sprite(struct slicing *slicing,
                                         const struct fxb_sheet_frame *frame)
{
    const struct fxb_sheet *sheet = slicing->sheet;
    struct fxb_arena *arena = sheet->arena;
    const char *id = new_id(arena, frame->key);
    const char *const keys[] = {
        fxb_format(arena, "id %s", id), fxb_format(arena, "name %s", frame->key),
        fxb_format(arena, "name %s_%d", fxb_sheet_file(sheet, frame->page, ""),
                   (int)(frame - sheet->frames) - sheet->pages[frame->page].first)};
    for (size_t i = 0; i < FXB_COUNT(keys); i++) {
        struct fxb_yaml_entry *old = fxb_map_get(&slicing->old, keys[i]);
        if (old && old->node) {
            const struct fxb_yaml_entry sprite = *old;
            old->node = 0;
            return sprite;
        }
    }
    return new_sprite(arena, frame->key);
}

/* The user's own pivot and borders stay, unless the output gives them or trimming moves them. */
static void place_sprite(const struct fxb_sheet *sheet, const struct fxb_sheet_frame *frame,
                         struct fxb_yaml_entry sprite)
{
    const struct fxb_output *output = sheet->output;
    const struct fxb_box trim = frame->trim;
    const struct fxb_yaml_entry rect = fxb_yaml_member(sprite, "rect"),
                                pivot = fxb_yaml_member(sprite, "pivot");
    const double share[2] = {output->has_pivot ? output->pivot[0] : 0.5,
                             output->has_pivot ? output->pivot[1] : 0.5};
    const double x = (share[0] * frame->width - trim.x) / trim.width,
                 y = 1 - (share[1] * frame->height - trim.y) / trim.height;
    const bool keeps_size =
        number_in(rect, "width") == trim.width && number_in(rect, "height") == trim.height;
    /* Unity prints numbers in its own way. */
    const bool is_set =
        number_in(sprite, "alignment") == CUSTOM_PIVOT &&
        hypot(number_in(pivot, "x") - x, number_in(pivot, "y") - y) < 1e-6 * (1 + hypot(x, y));
    if (!is_set && (output->has_pivot || fxb_sheet_frame_is_trimmed(frame) || !keeps_size)) {
        fxb_yaml_replace(fxb_yaml_member(sprite, "alignment"), "      alignment: %d\n",
                         CUSTOM_PIVOT);
        fxb_yaml_replace(pivot, "      pivot: {x: %.8g, y: %.8g}\n", x, y);
    }
    fxb_yaml_replace(rect,
                     "      rect:\n"
                     "        serializedVersion: 2\n"
                     "        x: %d\n"
                     "        y: %d\n"
                     "        width: %d\n"
                     "        height: %d\n",
                     frame->x, sheet->pages[frame->page].height - frame->y - trim.height,
                     trim.width, trim.height);
    int borders[4];
    fxb_sheet_borders(output, frame->clip, borders);
    if (fxb_has_nine_slice(output, frame->clip))
        fxb_yaml_replace(fxb_yaml_member(sprite, "border"),
                         "      border: {x: %d, y: %d, z: %d, w: %d}\n", borders[0], borders[3],
                         borders[2], borders[1]);
}

static void slice(const struct fxb_sheet *sheet, int page, struct fxb_yaml_entry root,
                  struct fxb_unity_sprite *sprites)
{
    struct fxb_arena *arena = sheet->arena;
    const struct fxb_yaml_entry importer = fxb_yaml_member(root, "TextureImporter"),
                                part = fxb_yaml_member(importer, "spriteSheet"),
                                list = fxb_yaml_member(part, "sprites");
    struct slicing slicing = {.sheet = sheet};
    int count = 0;
    while (fxb_yaml_item(list, count).node)
        count++;
    struct fxb_yaml_entry *old = FXB_NEW(arena, struct fxb_yaml_entry, count);
    for (int i = 0; i < count; i++) {
        old[i] = fxb_yaml_item(list, i);
        /* Before 2019 Unity kept the ids elsewhere, so such a sprite is made anew. */
        if (!*fxb_yaml_text(old[i], "internalID"))
            old[i].node = 0;
        fxb_map_put(&slicing.old, arena,
                    fxb_format(arena, "id %s", fxb_yaml_text(old[i], "internalID")), &old[i]);
        fxb_map_put(&slicing.old, arena,
                    fxb_format(arena, "name %s", fxb_yaml_text(old[i], "name")), &old[i]);
    }
    for (int i = sheet->pages[page].first, end = i + sheet->pages[page].count; i < end; i++) {
        const struct fxb_yaml_entry sprite = take_sprite(&slicing, &sheet->frames[i]);
        place_sprite(sheet, &sheet->frames[i], sprite);
        add_sprite(&slicing, sprite);
        sprites[i] = (struct fxb_unity_sprite){fxb_yaml_text(root, "guid"),
                                               fxb_yaml_text(sprite, "internalID")};
    }
    /* Those that the user added stay. */
    for (int i = 0; i < count; i++)
        if (old[i].node && strcmp(fxb_yaml_text(old[i], "internalID"),
                                  new_id(arena, fxb_yaml_text(old[i], "name"))) != 0)
            add_sprite(&slicing, old[i]);
    if (!count) {
        fxb_yaml_replace(fxb_yaml_member(importer, "spriteMode"), "  spriteMode: 2\n");
        fxb_yaml_replace(fxb_yaml_member(importer, "textureType"), "  textureType: %d\n", SPRITE);
    }
    if (!part.node)
        fxb_yaml_replace(part, "  spriteSheet:\n");
    fxb_yaml_replace(list, "    sprites:\n%s", fxb_buffer_finish(&slicing.sprites, arena));
    fxb_yaml_replace(fxb_yaml_member(part, "nameFileIdTable"), "    nameFileIdTable:\n%s",
                     fxb_buffer_finish(&slicing.ids, arena));
    fxb_yaml_replace(fxb_yaml_member(importer, "internalIDToNameTable"),
                     "  internalIDToNameTable:\n%s", fxb_buffer_finish(&slicing.names, arena));
}

void fxb_unity_update_texture(const struct fxb_sheet *sheet, int page, enum fxb_plane plane,
                              struct fxb_yaml_entry root, struct fxb_unity_sprite *sprites)
{
    const struct fxb_yaml_entry importer = fxb_yaml_member(root, "TextureImporter"),
                                srgb = fxb_yaml_member(fxb_yaml_member(importer, "mipmaps"),
                                                       "sRGBTexture");
    if (plane == FXB_PLANE_COLOR)
        slice(sheet, page, root, sprites);
    /* These two would damage the pixels, whoever set them. */
    if (!is_srgb(sheet->output, plane) && srgb.node)
        fxb_yaml_replace(srgb, "    sRGBTexture: 0\n");
    if (!is_transparency(sheet->output, plane))
        fxb_yaml_replace(fxb_yaml_member(importer, "alphaIsTransparency"),
                         "  alphaIsTransparency: 0\n");
}
