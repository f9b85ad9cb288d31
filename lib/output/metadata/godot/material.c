/* A table of the frames, and for each of 3D and 2D a shader and a material. A material holds
 * nothing that a bake decides, so that a user's copy of it stays right. */
#include "output/metadata/godot/material.h"

#include "base/builtin.h"
#include "output/metadata/metadata.h"
#include "json/json.h"

#include <string.h>

#define FOLDER FXB_BUILTIN "lib/output/metadata/godot/"
#define TABLE ".frames.tres"
#define SHADER_3D ".3d.gdshader"
#define SHADER_2D ".2d.gdshader"

enum { MOST_FRAMES = 4096 }; /* rows of a texture, which even old phones have room for */

/* The shader's uniform for each plane that it reads. */
static const char *const samplers[FXB_PLANE_COUNT] = {
    [FXB_PLANE_COLOR] = "color_map",         [FXB_PLANE_NORMAL] = "normal_map",
    [FXB_PLANE_MOTION] = "motion_map",       [FXB_PLANE_SIX_WAY_A] = "six_way_a_map",
    [FXB_PLANE_SIX_WAY_B] = "six_way_b_map", [FXB_PLANE_EMISSIVE] = "emissive_map"};

/* Six-way light takes the place of normals. */
static bool reads(const struct fxb_sheet *sheet, enum fxb_plane plane)
{
    const unsigned maps = sheet->output->maps;
    return samplers[plane] && fxb_plane_is_in(plane, maps) &&
           !(plane == FXB_PLANE_NORMAL && fxb_plane_is_in(FXB_PLANE_SIX_WAY_A, maps));
}

bool fxb_godot_has_material(const struct fxb_sheet *sheet)
{
    return fxb_output_has_meta(sheet->output, FXB_META_GODOT) &&
           (reads(sheet, FXB_PLANE_MOTION) || reads(sheet, FXB_PLANE_SIX_WAY_A));
}

static bool check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    const char *path = sheet->output->path;
    if (fxb_path_ends_with(path, ".exr") || sheet->output->channels)
        return fxb_reject(err, path, "the Godot material cannot play %s",
                          sheet->output->channels ? "a sheet of channels" : "an EXR file") ||
               fxb_hint(err, "write the colour to a .png, or leave \"godot\" out of meta");
    if (sheet->output->alpha == FXB_ALPHA_PREMULTIPLIED_LINEAR)
        return fxb_reject(err, path, "the Godot material converts to linear light by itself") ||
               fxb_hint(err, "set alpha to premultiplied");
    if (sheet->frame_count > MOST_FRAMES)
        return fxb_reject(err, path, "%d frames are over the Godot material's limit of %d",
                          sheet->frame_count, MOST_FRAMES) ||
               fxb_hint(err,
                        "bake fewer frames, or give each clip a sheet with {clip} in the path");
    return sheet->page_count <= 1 ||
           fxb_reject(err, path, "the Godot material plays one page, and the sheet needs %d",
                      sheet->page_count) ||
           fxb_hint(err, "raise max_size, or bake fewer or smaller frames");
}

static void print_texel(const float values[4], const char *before, struct fxb_buffer *text)
{
    for (int i = 0; i < 4; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        fxb_buffer_printf(text, "%s%u, %u, %u, %u", i ? ", " : before, bits & 255, bits >> 8 & 255,
                          bits >> 16 & 255, bits >> 24);
    }
}

/* A texture, since drivers are slow to compile long arrays. flipbook.gdshaderinc has the columns.
 */
static void print_table(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    fxb_buffer_text(text, "[gd_resource type=\"ImageTexture\" format=3]\n\n"
                          "[sub_resource type=\"Image\" id=\"table\"]\n"
                          "data = {\n\"data\": PackedByteArray(");
    for (int row = 0, first = 0; row < sheet->frame_count; row++) {
        const struct fxb_sheet_frame *frame = &sheet->frames[row];
        const struct fxb_box trim = frame->trim;
        const struct fxb_clip_info *clip = &sheet->clips[MIN(row, sheet->clip_count - 1)];
        print_texel(
            (float[]){(float)frame->x, (float)frame->y, (float)trim.width, (float)trim.height},
            row ? ",\n" : "", text);
        print_texel(
            (float[]){(float)trim.x, (float)trim.y, (float)frame->width, (float)frame->height},
            ", ", text);
        print_texel((float[]){(float)first, (float)clip->count, (float)fxb_rate_number(clip->fps),
                              clip->loop},
                    ", ", text);
        const int index = frame->number - frame->clip->first;
        print_texel((float[4]){(float)fxb_clip_start(frame->clip, index),
                               (float)fxb_clip_length(frame->clip, index)},
                    ", ", text);
        first += row + 1 < sheet->clip_count ? clip->count : 0;
    }
    fxb_buffer_printf(text,
                      "),\n\"format\": \"RGBAFloat\",\n\"height\": %d,\n\"mipmaps\": false,\n"
                      "\"width\": 4\n}\n\n[resource]\nimage = SubResource(\"table\")\n",
                      sheet->frame_count);
}

static void print_shader(const struct fxb_sheet *sheet, const char *type, const char *functions,
                         struct fxb_buffer *text)
{
    const struct fxb_output *output = sheet->output;
    fxb_buffer_printf(text,
                      "// Plays a sprite sheet with its maps. fxbake writes this with the sheet.\n"
                      "shader_type %s;\n\n#define LAST_CLIP %d\n#define FILTER %s\n",
                      type, sheet->clip_count - 1,
                      sheet->clips->is_pixel_art ? "filter_nearest" : "filter_linear_mipmap");
    if (output->alpha == FXB_ALPHA_PREMULTIPLIED)
        fxb_buffer_text(text, "#define PREMULTIPLIED\n");
    if (reads(sheet, FXB_PLANE_MOTION))
        fxb_buffer_printf(text, "#define MOTION_SCALE %.9f\n", output->motion_scale);
    if (reads(sheet, FXB_PLANE_MOTION) && output->layout == FXB_LAYOUT_GRID)
        fxb_buffer_printf(text, "#define CELL vec2(%d.0, %d.0)\n", sheet->frames->cell.width,
                          sheet->frames->cell.height);
    if (fxb_sheet_is_uneven(sheet))
        fxb_buffer_text(text, "#define UNEVEN\n");
    if (reads(sheet, FXB_PLANE_SIX_WAY_A))
        fxb_buffer_text(text, "#define SIX_WAY\n");
    if (reads(sheet, FXB_PLANE_NORMAL))
        fxb_buffer_printf(text, "#define NORMAL_GREEN %s\n",
                          output->normal_green == FXB_GREEN_DOWN ? "-1.0" : "1.0");
    if (reads(sheet, FXB_PLANE_EMISSIVE))
        fxb_buffer_text(text, "#define EMISSIVE\n");
    fxb_buffer_printf(text, "#define PAGE vec2(%d.0, %d.0)\n\n", sheet->pages->width,
                      sheet->pages->height);
    for (int i = 0; i < sheet->clip_count; i++) {
        fxb_buffer_printf(text, "// Clip %d: ", i);
        fxb_json_print_string(sheet->clips[i].name, text);
        fxb_buffer_text(text, "\n");
    }
    fxb_buffer_printf(text, "\n%s\n%s", fxb_builtin_find(FOLDER "flipbook.gdshaderinc")->begin,
                      fxb_builtin_find(functions)->begin);
}

static void print_material(const struct fxb_sheet *sheet, const char *shader_ending,
                           struct fxb_buffer *text)
{
    fxb_buffer_text(text, "[gd_resource type=\"ShaderMaterial\" format=3]\n\n"
                          "[ext_resource type=\"Shader\" path=");
    fxb_json_print_string(fxb_sheet_file(sheet, 0, shader_ending), text);
    fxb_buffer_text(text, " id=\"shader\"]\n");
    fxb_godot_print_texture(fxb_sheet_file(sheet, 0, TABLE), "frame_table", 0, text);
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++)
        if (reads(sheet, plane))
            fxb_godot_print_texture(fxb_sheet_plane_image(sheet, 0, plane), samplers[plane], 0,
                                    text);
    fxb_buffer_text(text, "\n[resource]\nshader = ExtResource(\"shader\")\n"
                          "shader_parameter/frame_table = ExtResource(\"frame_table_0\")\n");
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++)
        if (reads(sheet, plane))
            fxb_buffer_printf(text, "shader_parameter/%s = ExtResource(\"%s_0\")\n",
                              samplers[plane], samplers[plane]);
}

static void print_shader_3d(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_shader(sheet, "spatial", FOLDER "spatial.gdshaderinc", text);
}

static void print_shader_2d(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_shader(sheet, "canvas_item", FOLDER "canvas_item.gdshaderinc", text);
}

static void print_material_3d(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_material(sheet, SHADER_3D, text);
}

static void print_material_2d(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_material(sheet, SHADER_2D, text);
}

/* A file that a user or Godot has changed is no longer ours. */
#define COMPANION(its_ending, its_print, comment)                                                  \
    {                                                                                              \
        .ending = (its_ending), .check = check, .print = (its_print),                              \
        .is_ours = fxb_provenance_is_intact, .is_needed = fxb_godot_has_material,                  \
        .before_record = (comment), .after_record = ""                                             \
    }

const struct fxb_meta_format fxb_meta_godot_table = COMPANION(TABLE, print_table, "; ");
const struct fxb_meta_format fxb_meta_godot_shader_3d =
    COMPANION(SHADER_3D, print_shader_3d, "// ");
const struct fxb_meta_format fxb_meta_godot_shader_2d =
    COMPANION(SHADER_2D, print_shader_2d, "// ");
const struct fxb_meta_format fxb_meta_godot_material_3d =
    COMPANION(".3d.tres", print_material_3d, "; ");
const struct fxb_meta_format fxb_meta_godot_material_2d =
    COMPANION(".2d.tres", print_material_2d, "; ");
