/* A header of plain tables, for raylib, SDL and the like. It compiles as C99 and as C++. */
#include "output/metadata/metadata.h"

#include <ctype.h>
#include <string.h>

#define BANNER "/* Written by fxbake. */"

static const char types[] =
    "#ifndef FXBAKE_SHEET_TYPES\n"
    "#define FXBAKE_SHEET_TYPES\n"
    "typedef struct fxbake_page {\n"
    "    const char *image, *normal_map; /* normal_map may be null */\n"
    "    int width, height;\n"
    "} fxbake_page;\n"
    "/* Draw the page's rectangle at the offset from the whole frame's top left. */\n"
    "typedef struct fxbake_frame {\n"
    "    int page, x, y, width, height;\n"
    "    int offset_x, offset_y, source_width, source_height;\n"
    "} fxbake_frame;\n"
    "typedef struct fxbake_animation {\n"
    "    const char *name;\n"
    "    int first, count; /* among the frames */\n"
    "    double fps;\n"
    "    int loop;\n"
    "    double density;\n"
    "} fxbake_animation;\n"
    "#endif\n";

/* Octal escapes end after three digits, and an escaped question mark starts no trigraph. */
static void quote(const char *name, struct fxb_buffer *text)
{
    fxb_buffer_text(text, "\"");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (strchr("\"\\?", *c))
            fxb_buffer_printf(text, "\\%c", *c);
        else
            fxb_buffer_printf(text, *c >= ' ' && *c <= '~' ? "%c" : "\\%03o", *c);
    }
    fxb_buffer_text(text, "\"");
}

static char *identifier(struct fxb_arena *arena, const char *name, int (*set_case)(int))
{
    char *word = fxb_format(arena, "%s", name);
    for (unsigned char *c = (unsigned char *)word; *c; c++)
        *c = *c < 128 && isalnum(*c) ? (unsigned char)set_case(*c) : '_';
    return word;
}

static void print_constants(const struct fxb_sheet *sheet, const char *prefix,
                            struct fxb_buffer *text)
{
    fxb_buffer_printf(text,
                      "\nenum {\n    %s_PAGE_COUNT = %d,\n    %s_FRAME_COUNT = %d,\n"
                      "    %s_ANIMATION_COUNT = %d,\n    %s_PREMULTIPLIED = %d\n};\n\nenum {\n",
                      prefix, sheet->page_count, prefix, sheet->frame_count, prefix,
                      sheet->clip_count, prefix, fxb_sheet_is_premultiplied(sheet));
    struct fxb_map taken = {0};
    for (int i = 0; i < sheet->clip_count; i++) {
        /* Names that differ only in case or punctuation are told apart by their index. */
        char *name = identifier(sheet->arena, sheet->clips[i].name, toupper);
        while (fxb_map_get(&taken, name))
            name = fxb_format(sheet->arena, "%s_%d", name, i);
        fxb_map_put(&taken, sheet->arena, name, name);
        fxb_buffer_printf(text, "    %s_ANIM_%s,\n", prefix, name);
    }
    fxb_buffer_text(text, "};\n");
}

static void print_pages(const struct fxb_sheet *sheet, const char *prefix, struct fxb_buffer *text)
{
    fxb_buffer_printf(text, "\nstatic const fxbake_page %s_pages[] = {\n", prefix);
    for (int i = 0; i < sheet->page_count; i++) {
        fxb_buffer_text(text, "    {");
        quote(fxb_sheet_image(sheet, i), text);
        fxb_buffer_text(text, ", ");
        const char *normals = fxb_sheet_plane_image(sheet, i, FXB_PLANE_NORMAL);
        if (normals)
            quote(normals, text);
        else
            fxb_buffer_text(text, "0");
        fxb_buffer_printf(text, ", %d, %d},\n", sheet->pages[i].width, sheet->pages[i].height);
    }
    fxb_buffer_text(text, "};\n");
}

static void print_frames(const struct fxb_sheet *sheet, const char *prefix, struct fxb_buffer *text)
{
    fxb_buffer_printf(text, "\nstatic const fxbake_frame %s_frames[] = {\n", prefix);
    for (int i = 0; i < sheet->frame_count; i++) {
        const struct fxb_sheet_frame *frame = &sheet->frames[i];
        fxb_buffer_printf(text, "    {%d, %d, %d, %d, %d, %d, %d, %d, %d},\n", frame->page,
                          frame->x, frame->y, frame->trim.width, frame->trim.height, frame->trim.x,
                          frame->trim.y, frame->width, frame->height);
    }
    fxb_buffer_printf(text, "};\n\nstatic const fxbake_animation %s_animations[] = {\n", prefix);
    for (int i = 0; i < sheet->frame_count; i += sheet->frames[i].clip->count) {
        const struct fxb_clip_info *clip = sheet->frames[i].clip;
        fxb_buffer_text(text, "    {");
        quote(clip->name, text);
        fxb_buffer_printf(text, ", %d, %d, %.10g, %d, %.10g},\n", i, clip->count,
                          fxb_rate_number(clip->fps), clip->loop, clip->density);
    }
    fxb_buffer_text(text, "};\n");
}

static void print_durations(const struct fxb_sheet *sheet, const char *prefix,
                            struct fxb_buffer *text)
{
    fxb_buffer_printf(
        text, "\n/* Of each frame, in seconds. */\nstatic const double %s_durations[] = {\n",
        prefix);
    for (const struct fxb_clip_info *clip = sheet->clips; clip < sheet->clips + sheet->clip_count;
         clip++)
        for (int i = 0; i < clip->count; i++)
            fxb_buffer_printf(text, "    %.10g,\n",
                              fxb_clip_length(clip, i) / fxb_rate_number(clip->fps));
    fxb_buffer_text(text, "};\n");
}

static void print_borders(const struct fxb_sheet *sheet, const char *prefix,
                          struct fxb_buffer *text)
{
    fxb_buffer_printf(text,
                      "\n/* Of each animation: left, top, right, bottom, in pixels. */\nstatic "
                      "const int %s_borders[][4] = {\n",
                      prefix);
    for (int i = 0, sides[4]; i < sheet->clip_count; i++) {
        fxb_sheet_borders(sheet->output, &sheet->clips[i], sides);
        fxb_buffer_printf(text, "    {%d, %d, %d, %d},\n", sides[0], sides[1], sides[2], sides[3]);
    }
    fxb_buffer_text(text, "};\n");
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    const struct fxb_output *output = sheet->output;
    const char *stem = fxb_sheet_file(sheet, page, "");
    if ((unsigned char)stem[0] >= 128 || !isalpha((unsigned char)stem[0]))
        stem = fxb_format(sheet->arena, "sheet_%s", stem);
    const char *upper = identifier(sheet->arena, stem, toupper);
    const char *lower = identifier(sheet->arena, stem, tolower);

    fxb_buffer_printf(text, BANNER "\n#ifndef %s_SHEET_H\n#define %s_SHEET_H\n\n%s", upper, upper,
                      types);
    print_constants(sheet, upper, text);
    print_pages(sheet, lower, text);
    print_frames(sheet, lower, text);
    if (fxb_sheet_is_uneven(sheet))
        print_durations(sheet, lower, text);
    if (output->has_pivot)
        fxb_buffer_printf(text,
                          "\n/* Shares of the whole frame. */\n"
                          "static const double %s_pivot[2] = {%.10g, %.10g};\n",
                          lower, output->pivot[0], output->pivot[1]);
    if (output->has_nine_slice)
        fxb_buffer_printf(text,
                          "\n/* Left, top, right, bottom; multiply by the density. */\n"
                          "static const int %s_nine_slice[4] = {%d, %d, %d, %d};\n",
                          lower, output->nine_slice[0], output->nine_slice[1],
                          output->nine_slice[2], output->nine_slice[3]);
    else if (fxb_sheet_has_nine_slice(sheet))
        print_borders(sheet, lower, text);
    fxb_buffer_text(text, "\n#endif\n");
}

static bool is_ours(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, BANNER, strlen(BANNER));
}

const struct fxb_meta_format fxb_meta_c = {.ending = ".h", .print = print, .is_ours = is_ours};
