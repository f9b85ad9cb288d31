/* The writers keep each value on a line of its own kind, so this only looks for those lines. */
#include "output/metadata/places.h"

#include "base/integer.h"
#include "base/limits.h"
#include "output/metadata/metadata.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERS = 10 };

struct reader {
    const struct fxb_sheet *sheet;
    struct fxb_arena *arena;
    struct fxb_places places;
    int page;
    double scale; /* pixels for each of the file's units */
    int numbers[MOST_NUMBERS];
    struct fxb_sheet_frame *frame; /* the last one */
};

/* Reads the numbers that follow the marker, without their signs. */
static bool read_after(struct reader *reader, const char *line, const char *marker, int count)
{
    char *at = strstr(line, marker);
    if (!at)
        return false;
    at += strlen(marker);
    for (int i = 0; i < count; i++) {
        if (!(at = strpbrk(at, "0123456789")))
            return false;
        reader->numbers[i] = (int)lround(fmin(strtod(at, &at) * reader->scale, FXB_MAX_FRAMES));
    }
    return true;
}

static bool starts_with(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

/* The sheet's own frame, in the place that the next one read will have. */
static const struct fxb_sheet_frame *next_own(const struct reader *reader)
{
    return &reader->sheet->frames[MIN(reader->places.count, reader->sheet->frame_count - 1)];
}

/* `box` is x, y, width and height. */
static void add_frame(struct reader *reader, const int box[4])
{
    const struct fxb_sheet_frame *own = next_own(reader);
    reader->frame = FXB_APPEND(reader->arena, reader->places.items, reader->places.count);
    *reader->frame = (struct fxb_sheet_frame){.width = own->width,
                                              .height = own->height,
                                              .trim = {0, 0, box[2], box[3]},
                                              .page = reader->page,
                                              .x = box[0],
                                              .y = box[1]};
}

static void set_offset(struct reader *reader, int x, int y)
{
    reader->frame->trim.x = x;
    reader->frame->trim.y = y;
}

static bool read_texturepacker(struct reader *reader, const char *line)
{
    const int *numbers = reader->numbers;
    if (!read_after(reader, line, "\"frame\": {\"x\": ", 10))
        return false;
    add_frame(reader, numbers);
    set_offset(reader, numbers[4], numbers[5]);
    reader->frame->width = numbers[8];
    reader->frame->height = numbers[9];
    return true;
}

static void read_json(struct reader *reader, const char *line)
{
    const char *key = line + strspn(line, " "), *end = strstr(key, ": {\"frame\": ");
    if (end && read_texturepacker(reader, line))
        reader->frame->key = fxb_arena_copy(reader->arena, key, (size_t)(end - key));
}

static void read_phaser(struct reader *reader, const char *line)
{
    reader->page += starts_with(line, "    {\"image\": ") && reader->frame;
    read_texturepacker(reader, line);
}

static void read_aseprite(struct reader *reader, const char *line)
{
    read_texturepacker(reader, line);
}

static void read_godot(struct reader *reader, const char *line)
{
    if (starts_with(line, "atlas = ") && read_after(reader, line, "_", 1))
        reader->page = reader->numbers[0];
    else if (starts_with(line, "region = ") && read_after(reader, line, "(", 4))
        add_frame(reader, reader->numbers);
    else if (starts_with(line, "margin = ") && read_after(reader, line, "(", 2) && reader->frame)
        set_offset(reader, reader->numbers[0], reader->numbers[1]);
}

static void read_libgdx(struct reader *reader, const char *line)
{
    const int *numbers = reader->numbers;
    struct fxb_sheet_frame *frame = reader->frame;
    if (!read_after(reader, line, ": ", 2))
        return;
    if (starts_with(line, "  xy: "))
        add_frame(reader, (int[4]){numbers[0], numbers[1]});
    else if (frame && starts_with(line, "size: "))
        reader->page++;
    else if (frame && starts_with(line, "  size: "))
        frame->trim = (struct fxb_box){0, 0, numbers[0], numbers[1]};
    else if (frame && starts_with(line, "  offset: "))
        set_offset(reader, numbers[0], frame->height - numbers[1] - frame->trim.height);
}

static void read_starling(struct reader *reader, const char *line)
{
    if (!read_after(reader, line, "\" x=\"", 4))
        return;
    add_frame(reader, reader->numbers);
    if (read_after(reader, line, "\" frameX=\"", 2))
        set_offset(reader, reader->numbers[0], reader->numbers[1]);
}

/* A class gives its clip's first frame. Its keyframes then give that again, and the others. */
static void read_css(struct reader *reader, const char *line)
{
    const int *numbers = reader->numbers;
    if (starts_with(line, "  display: ")) {
        reader->scale = next_own(reader)->clip->density;
        if (read_after(reader, line, "width: ", 2))
            add_frame(reader, (int[4]){0, 0, numbers[0], numbers[1]});
    }
    if (!reader->frame)
        return;
    if (starts_with(line, "  padding: ") && read_after(reader, line, ": ", 4))
        set_offset(reader, numbers[3], numbers[0]);
    if (!read_after(reader, line, "background-position: ", 2))
        return;
    if (strstr(line, "% { ") && !starts_with(line, "  0% ")) {
        const struct fxb_box trim = reader->frame->trim;
        add_frame(reader, (int[4]){0});
        reader->frame->trim = trim;
    }
    /* The name may be anything, but for the ".pageN" that is added to it. */
    const char *page = NULL, *url = strstr(line, "url(");
    for (const char *at = url; at && (at = strstr(at, ".page")); at++)
        page = at;
    if (url)
        reader->page =
            page ? (int)MIN(strtoull(page + strlen(".page"), NULL, 10), FXB_MAX_FRAMES) : 0;
    reader->frame->page = reader->page;
    reader->frame->x = numbers[0];
    reader->frame->y = numbers[1];
}

static void read_c(struct reader *reader, const char *line)
{
    const int *numbers = reader->numbers;
    if (strchr(line, '"') || !read_after(reader, line, "    {", 9))
        return;
    reader->page = numbers[0];
    add_frame(reader, numbers + 1);
    set_offset(reader, numbers[5], numbers[6]);
}

/* Its offset has signs and halves. */
static void read_cocos(struct reader *reader, const char *line)
{
    static const char offset[] = "      <key>spriteOffset</key><string>{";
    if (starts_with(line, "      <key>textureRect<") && read_after(reader, line, "{{", 4))
        add_frame(reader, reader->numbers);
    const struct fxb_sheet_frame *frame = reader->frame;
    if (!frame || !starts_with(line, offset))
        return;
    char *end;
    const double x = strtod(line + strlen(offset), &end), y = strtod(end + (*end != 0), NULL);
    if (fabs(x) <= FXB_MAX_SIDE && fabs(y) <= FXB_MAX_SIDE)
        set_offset(reader, (int)(x + (frame->width - frame->trim.width) / 2.0),
                   (int)((frame->height - frame->trim.height) / 2.0 - y));
}

static void (*const line_readers[FXB_META_COUNT])(struct reader *reader, const char *line) = {
    [FXB_META_JSON] = read_json,         [FXB_META_PHASER] = read_phaser,
    [FXB_META_ASEPRITE] = read_aseprite, [FXB_META_GODOT] = read_godot,
    [FXB_META_LIBGDX] = read_libgdx,     [FXB_META_STARLING] = read_starling,
    [FXB_META_CSS] = read_css,           [FXB_META_C] = read_c,
    [FXB_META_SPINE] = read_libgdx,      [FXB_META_UNREAL] = read_json,
    [FXB_META_COCOS] = read_cocos,
};

static bool read_file(struct reader *reader, enum fxb_meta kind, int page)
{
    const struct fxb_sheet *sheet = reader->sheet;
    const char *name = fxb_sheet_file(sheet, page, fxb_meta_formats[kind]->ending);
    struct fxb_load load = {.arena = reader->arena};
    const struct fxb_source *file;
    struct fxb_error unused;
    if (!fxb_load_file(&load, fxb_sheet_path(sheet, name), FXB_MAX_ASSET_BYTES, &file, &unused))
        return false;
    reader->page = page;
    for (char *rest = fxb_arena_copy(reader->arena, file->bytes, file->size); rest;)
        line_readers[kind](reader, strsep(&rest, "\n"));
    return true;
}

static bool is_sound(const struct fxb_sheet_frame *frame)
{
    const struct fxb_box trim = frame->trim;
    return trim.x >= 0 && trim.y >= 0 && trim.width > 0 && trim.height > 0 &&
           trim.x + trim.width <= frame->width && trim.y + trim.height <= frame->height;
}

bool fxb_meta_read_places(const struct fxb_sheet *sheet, struct fxb_arena *arena,
                          struct fxb_places *out)
{
    for (enum fxb_meta kind = 0; kind < (enum fxb_meta)FXB_META_COUNT; kind++) {
        if (!fxb_output_has_meta(sheet->output, kind))
            continue;
        struct reader reader = {.sheet = sheet, .arena = arena, .scale = 1};
        for (int page = 0; read_file(&reader, kind, page) && fxb_meta_formats[kind]->is_per_page;)
            page++;
        int sound = 0;
        while (sound < reader.places.count && is_sound(&reader.places.items[sound]))
            sound++;
        if (sound && sound == reader.places.count) {
            *out = reader.places;
            return true;
        }
    }
    return false;
}
