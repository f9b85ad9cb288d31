/* A Godot 4 SpriteFrames resource. Its strings take JSON's escapes, and its paths may be relative.
 */
#include "output/metadata/metadata.h"

#include "output/metadata/godot/material.h"
#include "json/json.h"

#include <string.h>

static bool is_lit(const struct fxb_sheet *sheet)
{
    return fxb_plane_is_in(FXB_PLANE_NORMAL, sheet->output->maps);
}

void fxb_godot_print_texture(const char *name, const char *kind, int page, struct fxb_buffer *text)
{
    fxb_buffer_text(text, "[ext_resource type=\"Texture2D\" path=");
    fxb_json_print_string(name, text);
    fxb_buffer_printf(text, " id=\"%s_%d\"]\n", kind, page);
}

static void print_frame(const struct fxb_sheet *sheet, int index, bool has_normals,
                        struct fxb_buffer *text)
{
    const struct fxb_output *output = sheet->output;
    const struct fxb_sheet_frame *frame = &sheet->frames[index];
    const struct fxb_box trim = frame->trim;
    fxb_buffer_printf(text, "\n[sub_resource type=\"AtlasTexture\" id=\"frame_%d\"]\n", index);
    fxb_buffer_printf(text, "atlas = %s_%d\")\n",
                      has_normals ? "SubResource(\"lit" : "ExtResource(\"page", frame->page);
    fxb_buffer_printf(text, "region = Rect2(%d, %d, %d, %d)\n", frame->x, frame->y, trim.width,
                      trim.height);
    /* A margin's size is the total that was removed, from both sides. */
    if (fxb_sheet_frame_is_trimmed(frame))
        fxb_buffer_printf(text, "margin = Rect2(%d, %d, %d, %d)\n", trim.x, trim.y,
                          frame->width - trim.width, frame->height - trim.height);
    if (!output->extrude)
        fxb_buffer_text(text, "filter_clip = true\n");
}

static void print_animation(const struct fxb_clip_info *clip, int first, struct fxb_buffer *text)
{
    fxb_buffer_text(text, "{\n\"frames\": [");
    for (int i = 0; i < clip->count; i++)
        fxb_buffer_printf(text,
                          "%s{\n\"duration\": %.*f,\n\"texture\": SubResource(\"frame_%d\")\n}",
                          i ? ", " : "", clip->starts ? 9 : 1, fxb_clip_length(clip, i), first + i);
    fxb_buffer_printf(text, "],\n\"loop\": %s,\n\"name\": &", clip->loop ? "true" : "false");
    fxb_json_print_string(clip->name, text);
    fxb_buffer_printf(text, ",\n\"speed\": %.10g\n}", fxb_rate_number(clip->fps));
}

static void print_resource(const struct fxb_sheet *sheet, bool has_normals, struct fxb_buffer *text)
{
    /* The loader takes all external resources first, and each other before its first use. */
    fxb_buffer_text(text, "[gd_resource type=\"SpriteFrames\" format=3]\n\n");
    for (int page = 0; page < sheet->page_count; page++) {
        fxb_godot_print_texture(fxb_sheet_image(sheet, page), "page", page, text);
        if (has_normals)
            fxb_godot_print_texture(fxb_sheet_plane_image(sheet, page, FXB_PLANE_NORMAL), "normal",
                                    page, text);
    }
    for (int page = 0; has_normals && page < sheet->page_count; page++)
        fxb_buffer_printf(text,
                          "\n[sub_resource type=\"CanvasTexture\" id=\"lit_%d\"]\n"
                          "diffuse_texture = ExtResource(\"page_%d\")\n"
                          "normal_texture = ExtResource(\"normal_%d\")\n",
                          page, page, page);
    for (int i = 0; i < sheet->frame_count; i++)
        print_frame(sheet, i, has_normals, text);
    fxb_buffer_text(text, "\n[resource]\nanimations = [");
    for (int i = 0; i < sheet->frame_count; i += sheet->frames[i].clip->count) {
        fxb_buffer_text(text, i ? ", " : "");
        print_animation(sheet->frames[i].clip, i, text);
    }
    fxb_buffer_text(text, "]\n");
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_resource(sheet, is_lit(sheet), text);
}

/* In 3D, Godot draws a CanvasTexture white. */
static void print_for_3d(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_resource(sheet, false, text);
}

static bool needs_3d(const struct fxb_sheet *sheet)
{
    return fxb_output_has_meta(sheet->output, FXB_META_GODOT) && is_lit(sheet);
}

static bool is_ours(struct fxb_bytes file)
{
    /* Godot adds a uid when it saves a resource, and puts random letters in the ids that it makes.
     */
    static const char frame[] = "[sub_resource type=\"AtlasTexture\" id=\"frame_0\"]";
    return fxb_bytes_match(file, "[gd_resource type=\"SpriteFrames\" format=3]\n\n"
                                 "[ext_resource type=\"Texture2D\" path=") &&
           memmem(file.data, file.size, frame, strlen(frame));
}

const struct fxb_meta_format fxb_meta_godot = {
    .ending = ".tres", .print = print, .is_ours = is_ours};
const struct fxb_meta_format fxb_meta_godot_sprite_3d = {.ending = ".sprite3d.tres",
                                                         .print = print_for_3d,
                                                         .is_ours = fxb_provenance_is_intact,
                                                         .is_needed = needs_3d,
                                                         .before_record = "; ",
                                                         .after_record = ""};
