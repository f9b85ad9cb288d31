/* FreeType strokes the path and measures what it covers. Trimming and dashes are ours. */
#include "asset/stroke.h"

#include "base/integer.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include FT_STROKER_H

#include <math.h>

#define LARGEST 3e4 /* in pixels; past it FreeType's numbers overflow */
enum {
    UNITS = 1024,        /* to a pixel while stroking; the rasteriser takes 64 */
    MOST_POINTS = 32767, /* of one of FreeType's outlines */
    MOST_DASHES = 16384,
};

struct pen {
    const struct fxb_polyline *path;
    const struct fxb_stroke_style *style;
    struct fxb_affine to_texels;
    double scale; /* from the path's units to the stroker's */
    FT_Library library;
    FT_Stroker stroker;

    struct fxb_stroke_picture *picture;
    bool is_stroke, is_too_long, has_failed;
};

static FT_Vector to_stroker(const struct pen *pen, const double at[2])
{
    return (FT_Vector){lround(at[0] * pen->scale), lround(at[1] * pen->scale)};
}

static void take_spans(int y, int count, const FT_Span *spans, void *context)
{
    const struct pen *pen = context;
    struct fxb_stroke_texel *row = pen->picture->texels + (size_t)y * (size_t)pen->picture->width;
    for (const FT_Span *span = spans; span < spans + count; span++) {
        for (struct fxb_stroke_texel *texel = row + span->x; texel < row + span->x + span->len;
             texel++) {
            float *cover = pen->is_stroke ? &texel->stroke : &texel->fill;
            *cover = MIN(*cover + (float)span->coverage / UINT8_MAX, 1);
        }
    }
}

/* The outline is in the stroker's units. */
static void render(struct pen *pen, FT_Outline *outline)
{
    const struct fxb_affine m = pen->to_texels;
    for (FT_Vector *point = outline->points; point < outline->points + outline->n_points; point++) {
        const double x = (double)point->x / pen->scale, y = (double)point->y / pen->scale;
        *point = (FT_Vector){lround(64 * (m.a * x + m.c * y + m.x)),
                             lround(64 * (m.b * x + m.d * y + m.y))};
    }
    FT_Raster_Params params = {.flags =
                                   FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                               .gray_spans = take_spans,
                               .user = pen,
                               .clip_box = {0, 0, pen->picture->width, pen->picture->height}};
    pen->has_failed |= FT_Outline_Render(pen->library, outline, &params) != 0;
}

static bool make_outline(struct pen *pen, FT_UInt points, FT_UInt contours, FT_Outline *outline)
{
    pen->is_too_long |= points > MOST_POINTS;
    pen->has_failed |=
        pen->is_too_long || FT_Outline_New(pen->library, points, (FT_Int)contours, outline);
    outline->n_points = outline->n_contours = 0;
    return !pen->has_failed;
}

static void fill(struct pen *pen)
{
    const struct fxb_polyline *path = pen->path;
    FT_Outline outline;
    if (!make_outline(pen, (FT_UInt)path->vertex_count, (FT_UInt)path->vertex_count, &outline))
        return;
    for (const struct fxb_polyline_vertex *vertex = path->vertices;
         vertex < path->vertices + path->vertex_count; vertex++) {
        if (vertex->is_start)
            outline.n_contours++;
        outline.contours[outline.n_contours - 1] = outline.n_points;
        outline.tags[outline.n_points] = FT_CURVE_TAG_ON;
        outline.points[outline.n_points++] = to_stroker(pen, vertex->at);
    }
    outline.flags |= pen->style->is_even_odd != 0 ? FT_OUTLINE_EVEN_ODD_FILL : 0;
    render(pen, &outline);
    FT_Outline_Done(pen->library, &outline);
}

/* The vertices from `first` to `last` are one subpath. */
struct subpath {
    const struct fxb_polyline_vertex *first, *last;
    double length;
};

/* The vertex that starts the piece at that distance along the subpath. */
static const struct fxb_polyline_vertex *find_piece(struct subpath subpath, double distance,
                                                    double at[2])
{
    return fxb_polyline_find(subpath.first, subpath.last, subpath.first->distance + distance, at);
}

/* Past its length, a closed subpath comes round again. */
static void trace(struct pen *pen, struct subpath subpath, double from, double to)
{
    const bool is_whole = subpath.first->is_closed && to - from >= subpath.length;
    double at[2];
    const struct fxb_polyline_vertex *vertex = find_piece(subpath, from, at);
    FT_Vector point = to_stroker(pen, at);
    const FT_Vector start = point;
    bool has_moved = false;
    FT_Stroker_Rewind(pen->stroker);
    FT_Error error = FT_Stroker_BeginSubPath(pen->stroker, &point, !is_whole);
    for (bool is_over = false; !is_over; vertex++) {
        if (vertex == subpath.last) {
            vertex = subpath.first;
            to -= subpath.length;
        }
        is_over = vertex[1].distance - subpath.first->distance >= to ||
                  (vertex + 1 == subpath.last && !vertex->is_closed);
        if (is_over)
            find_piece(subpath, to, at);
        point = to_stroker(pen, is_over ? at : vertex[1].at);
        has_moved |= point.x != start.x || point.y != start.y;
        error |= FT_Stroker_LineTo(pen->stroker, &point);
    }
    /* A dash of no length is a dot, which FreeType draws only if it has a direction. */
    if (!has_moved)
        error |= FT_Stroker_LineTo(pen->stroker, &(FT_Vector){start.x + 1, start.y});
    FT_UInt points, contours;
    pen->has_failed |= error || FT_Stroker_EndSubPath(pen->stroker) ||
                       FT_Stroker_GetCounts(pen->stroker, &points, &contours);
    FT_Outline outline;
    if (pen->has_failed || !make_outline(pen, points, contours, &outline))
        return;
    FT_Stroker_Export(pen->stroker, &outline);
    render(pen, &outline);
    FT_Outline_Done(pen->library, &outline);
}

/* A trim that ends on a start can pass it by a rounding error, which would be drawn as a dot. */
static bool has_length(const struct pen *pen, double from, double to)
{
    return (to - from) * pen->scale >= 1;
}

static double dash_period(const struct fxb_stroke_style *style)
{
    return style->dash[1] > 0 ? style->dash[0] + style->dash[1] : 0;
}

/* As in SVG, the pattern starts anew on each subpath. It stays put as the trim moves. */
static void trace_dashes(struct pen *pen, struct subpath subpath, double from, double to)
{
    const struct fxb_stroke_style *style = pen->style;
    const double period = dash_period(style);
    if (period == 0) {
        trace(pen, subpath, from, to);
        return;
    }
    for (int lap = 0; has_length(pen, lap * subpath.length, to); lap++) {
        const double low = fmax(from - lap * subpath.length, 0),
                     high = fmin(to - lap * subpath.length, subpath.length);
        const double first =
            floor((low + style->dash_offset) / period) * period - style->dash_offset;
        for (int i = 0; first + i * period < high && !pen->has_failed; i++) {
            const double begin = fmax(first + i * period, low),
                         end = fmin(first + i * period + style->dash[0], high);
            if (begin < end || (begin == end && style->dash[0] == 0))
                trace(pen, subpath, begin, end);
        }
    }
}

static void stroke(struct pen *pen)
{
    static const FT_Stroker_LineCap caps[] = {FT_STROKER_LINECAP_ROUND, FT_STROKER_LINECAP_BUTT,
                                              FT_STROKER_LINECAP_SQUARE};
    static const FT_Stroker_LineJoin joins[] = {
        FT_STROKER_LINEJOIN_ROUND, FT_STROKER_LINEJOIN_MITER_FIXED, FT_STROKER_LINEJOIN_BEVEL};
    const struct fxb_stroke_style *style = pen->style;
    const struct fxb_polyline_vertex *vertices = pen->path->vertices,
                                     *end = vertices + pen->path->vertex_count;
    pen->is_stroke = true;
    pen->has_failed |= FT_Stroker_New(pen->library, &pen->stroker) != 0;
    if (pen->has_failed)
        return;
    FT_Stroker_Set(pen->stroker, lround(style->thickness / 2 * pen->scale), caps[(int)style->cap],
                   joins[(int)style->join], lround(style->miter_limit * 0x10000));
    const double length = end[-1].distance, low = fmin(style->trim[0], style->trim[1]);
    const double share =
        fmin(fabs(style->trim[1] - style->trim[0]), pen->path->is_closed ? 1 : INFINITY);
    const double from = (!pen->path->is_closed ? low
                         : share < 1           ? low - floor(low)
                                               : 0) *
                        length,
                 to = from + share * length;
    for (struct subpath subpath = {vertices, vertices, 0}; subpath.first < end;
         subpath.first = ++subpath.last) {
        while (subpath.last + 1 < end && !subpath.last[1].is_start)
            subpath.last++;
        const double before = subpath.first->distance;
        subpath.length = subpath.last->distance - before;
        const double begin = fmax(from - before, 0),
                     stop = pen->path->is_closed ? to : fmin(to - before, subpath.length);
        if (has_length(pen, begin, stop))
            trace_dashes(pen, subpath, begin, stop);
    }
    FT_Stroker_Done(pen->stroker);
}

/* In the path's units, with room for the stroke's caps and joins. */
static struct fxb_rect bounds_of(const struct fxb_polyline *path,
                                 const struct fxb_stroke_style *style)
{
    const double reach =
        style->thickness / 2 * fmax(style->join == FXB_JOIN_MITER ? style->miter_limit : 0, 1.5);
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < path->vertex_count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], path->vertices[i].at[axis] - reach);
            high[axis] = fmax(high[axis], path->vertices[i].at[axis] + reach);
        }
    }
    return (struct fxb_rect){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

bool fxb_stroke_draw(struct fxb_arena *arena, const struct fxb_polyline *path,
                     const struct fxb_stroke_style *style, struct fxb_affine to_pixels, int width,
                     int height, struct fxb_stroke_picture *out, struct fxb_error *err)
{
    const struct fxb_rect bounds = bounds_of(path, style);
    const double zoom = fmax(hypot(to_pixels.a, to_pixels.b), hypot(to_pixels.c, to_pixels.d));
    const double reach = zoom * fmax(fmax(-bounds.x, bounds.x + bounds.width),
                                     fmax(-bounds.y, bounds.y + bounds.height));
    if (reach > LARGEST)
        return fxb_reject(
            err, NULL,
            "the path reaches %.0f pixels from its rect's corner, past the limit of %.0f", reach,
            LARGEST);
    if (path->vertices[path->vertex_count - 1].distance > MOST_DASHES * dash_period(style) &&
        dash_period(style) > 0)
        return fxb_reject(err, NULL, "there are more than the limit of %d dashes", MOST_DASHES);
    /* A clear border, so that a shader which samples past it finds nothing. */
    struct fxb_rect box = fxb_rect_pixels(bounds, to_pixels);
    box = fxb_rect_crop((struct fxb_rect){box.x - 1, box.y - 1, box.width + 2, box.height + 2},
                        width, height);
    const bool shows = box.width >= 1 && box.height >= 1;
    *out = shows ? (struct fxb_stroke_picture){(int)box.x, (int)box.y, (int)box.width,
                                               (int)box.height, NULL}
                 : (struct fxb_stroke_picture){.width = 1, .height = 1};
    out->texels = FXB_NEW(arena, struct fxb_stroke_texel, (size_t)out->width * (size_t)out->height);
    if (!shows)
        return true;
    struct pen pen = {path, style, fxb_affine_join(fxb_affine_of(1, 1, -box.x, -box.y), to_pixels),
                      zoom * UNITS, .picture = out};
    if (FT_Init_FreeType(&pen.library))
        return fxb_fail(err, NULL, "FreeType did not start");
    if (style->is_filled != 0)
        fill(&pen);
    if (style->thickness > 0)
        stroke(&pen);
    FT_Done_FreeType(pen.library);
    if (pen.is_too_long)
        return fxb_reject(err, NULL, "the path's outline has more than the limit of %d points",
                          MOST_POINTS);
    return !pen.has_failed || fxb_fail(err, NULL, "FreeType could not draw the path");
}
