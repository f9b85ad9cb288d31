#include "anim/polyline.h"

#include "anim/curves.h"
#include "anim/parse.h"
#include "base/integer.h"
#include "json/fields.h"

#include <math.h>
#include <string.h>

enum { MOST_POINTS = 4096, PIECES_PER_CURVE = 32, MOST_PIECES = MOST_POINTS * PIECES_PER_CURVE };

/* Past an end, a closed path comes round and an open one stays put. */
static const double *point_of(const struct fxb_polyline *polyline, int index)
{
    const int count = polyline->point_count;
    if (polyline->is_closed)
        return polyline->points[(index + count) % count]->last;
    return polyline->points[index < 0 ? 0 : index < count ? index : count - 1]->last;
}

static double distance_between(const double a[2], const double b[2])
{
    return hypot(b[0] - a[0], b[1] - a[1]);
}

/* A centripetal Catmull-Rom curve, which neither loops nor overshoots where points lie unevenly. */
static void curve_at(const struct fxb_polyline *polyline, int span, double share, double out[2])
{
    const double *before = point_of(polyline, span - 1), *from = point_of(polyline, span),
                 *to = point_of(polyline, span + 1), *after = point_of(polyline, span + 2);
    const double early = sqrt(distance_between(before, from)),
                 middle = sqrt(distance_between(from, to)),
                 late = sqrt(distance_between(to, after));
    for (int axis = 0; axis < 2; axis++) {
        const double chord = to[axis] - from[axis];
        double leaving = 0, arriving = 0; /* how far each end's tangent is from the chord */
        if (early > 0)
            leaving = middle * ((from[axis] - before[axis]) / early -
                                (to[axis] - before[axis]) / (early + middle));
        if (late > 0)
            arriving = middle * ((after[axis] - to[axis]) / late -
                                 (after[axis] - from[axis]) / (middle + late));
        out[axis] = from[axis] + chord * share +
                    share * (1 - share) * (leaving * (1 - share) - arriving * share);
    }
}

static double measure(const struct fxb_polyline *polyline)
{
    double length = 0;
    for (struct fxb_polyline_vertex *vertex = polyline->vertices;
         vertex < polyline->vertices + polyline->vertex_count; vertex++)
        vertex->distance = length +=
            vertex->is_start ? 0 : distance_between(vertex[-1].at, vertex->at);
    return length;
}

static bool lay_out(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct fxb_polyline *polyline = (struct fxb_polyline *)self;
    double point[2];
    for (int i = 0; i < polyline->point_count; i++)
        if (!fxb_value_at(polyline->points[i], time, point, err))
            return false;
    const int pieces = polyline->is_smooth ? PIECES_PER_CURVE : 1;
    for (int i = 0; i < polyline->vertex_count; i++) {
        struct fxb_polyline_vertex *vertex = &polyline->vertices[i];
        if (i % pieces)
            curve_at(polyline, i / pieces, (double)(i % pieces) / pieces, vertex->at);
        else
            memcpy(vertex->at, point_of(polyline, i / pieces), sizeof vertex->at);
        vertex->is_start = i == 0;
        vertex->is_closed = polyline->is_closed;
    }
    *out = measure(polyline);
    return true;
}

static bool blend_outlines(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct fxb_polyline *polyline = (struct fxb_polyline *)self;
    const int count = polyline->vertex_count;
    double weights[FXB_VALUE_MAX];
    if (!fxb_value_at(polyline->weights, time, weights, err))
        return false;
    for (int i = 0; i < count; i++) {
        double *at = memset(polyline->vertices[i].at, 0, sizeof polyline->vertices->at);
        for (int key = 0; key < polyline->weights->size; key++)
            for (int axis = 0; axis < 2; axis++)
                at[axis] += weights[key] * polyline->outlines[key * count + i][axis];
    }
    *out = measure(polyline);
    return true;
}

static int pieces_of(const struct fxb_curves *outlines, int count, int subpath, int curve)
{
    int pieces = 1;
    for (int key = 0; key < count; key++)
        pieces = MAX(pieces, fxb_cubic_pieces(&outlines[key].subpaths[subpath].curves[curve]));
    return pieces;
}

/* Cuts matching outlines at the same places. Until there is room for the vertices, it only counts
 * them. */
static int flatten(struct fxb_polyline *polyline, const struct fxb_curves *outlines, int count)
{
    int vertex = 0;
    for (int subpath = 0; subpath < outlines->count; subpath++) {
        bool is_closed = true;
        for (int key = 0; key < count; key++)
            is_closed &= outlines[key].subpaths[subpath].is_closed;
        polyline->is_closed = is_closed && outlines->count == 1;
        for (int curve = 0; curve < outlines->subpaths[subpath].count; curve++) {
            const int pieces = pieces_of(outlines, count, subpath, curve);
            for (int piece = curve > 0; piece <= pieces; piece++, vertex++) {
                for (int key = 0; polyline->vertices && key < count; key++) {
                    fxb_cubic_at(&outlines[key].subpaths[subpath].curves[curve],
                                 (double)piece / pieces,
                                 polyline->outlines[key * polyline->vertex_count + vertex]);
                    polyline->vertices[vertex] =
                        (struct fxb_polyline_vertex){.is_start = !piece, .is_closed = is_closed};
                }
            }
        }
    }
    return vertex;
}

static bool parse_outline(const struct fxb_scope *scope, const struct fxb_json *json,
                          struct fxb_curves *out, struct fxb_error *err)
{
    if (!fxb_scope_resolve(scope, &json, err))
        return false;
    if (json->type == FXB_JSON_STRING)
        return fxb_svg_path_parse(scope->arena, json, out, err);
    struct fxb_polyline *points = NULL;
    if (!fxb_json_get(json, "keys") && !fxb_polyline_parse(scope, json, &points, err))
        return false;
    if (!points || !points->length.is_constant)
        return fxb_json_reject(err, json, "the path of a key cannot change with time");
    struct fxb_subpath *subpath = FXB_APPEND(scope->arena, out->subpaths, out->count);
    subpath->is_closed = points->is_closed;
    for (int i = 1; i < points->vertex_count; i++)
        *FXB_APPEND(scope->arena, subpath->curves, subpath->count) =
            fxb_cubic_line(points->vertices[i - 1].at, points->vertices[i].at);
    return true;
}

/* Each key's path is replaced by a vector that is 1 for that key alone. Animated like any other
 * value, that gives the weight of each outline. */
static bool parse_keys(const struct fxb_scope *scope, const struct fxb_json *json,
                       struct fxb_curves *outlines, struct fxb_value **weights,
                       struct fxb_error *err)
{
    struct fxb_arena *arena = scope->arena;
    const struct fxb_json *keys = fxb_json_get(json, "keys");
    if (keys->type != FXB_JSON_ARRAY || keys->count < 1 || keys->count > FXB_VALUE_MAX)
        return fxb_json_reject(err, keys, "a path has 1 to %d keys", FXB_VALUE_MAX);
    struct fxb_json *own = fxb_json_new(arena, FXB_JSON_ARRAY, keys);
    for (int i = 0; i < keys->count; i++) {
        const struct fxb_json *key = keys->items[i], *value = fxb_json_get(key, "value");
        if (!value)
            return fxb_json_reject(err, key, "\"value\" is missing");
        if (!parse_outline(scope, value, &outlines[i], err))
            return false;
        struct fxb_json *vector = fxb_json_new(arena, FXB_JSON_ARRAY, value);
        for (int j = 0; j < keys->count; j++)
            fxb_json_add(arena, vector, NULL, fxb_json_new_number(arena, i == j, value));
        fxb_json_add(arena, own, NULL, fxb_json_with(arena, key, "value", vector));
    }
    return fxb_value_parse(scope, fxb_json_with(arena, json, "keys", own),
                           (struct fxb_shape){.size = keys->count}, weights, err);
}

static bool parse_outlines(const struct fxb_scope *scope, const struct fxb_json *json,
                           struct fxb_polyline **out, struct fxb_error *err)
{
    struct fxb_arena *arena = scope->arena;
    struct fxb_polyline *polyline = *out =
        fxb_value_create(arena, sizeof *polyline, 1, blend_outlines);
    struct fxb_curves outlines[FXB_VALUE_MAX] = {{0}};
    polyline->weights = fxb_value_number(arena, 1);
    if (json->type == FXB_JSON_STRING ? !parse_outline(scope, json, outlines, err)
                                      : !parse_keys(scope, json, outlines, &polyline->weights, err))
        return false;
    const int count = polyline->weights->size;
    fxb_curves_match(arena, outlines, count);
    polyline->vertex_count = flatten(polyline, outlines, count);
    if (polyline->vertex_count > MOST_PIECES)
        return fxb_json_reject(
            err, json, "the path takes more than the limit of %d straight pieces", MOST_PIECES);
    polyline->vertices = FXB_NEW(arena, struct fxb_polyline_vertex, polyline->vertex_count);
    polyline->outlines = fxb_arena_alloc(arena, (size_t)count * (size_t)polyline->vertex_count,
                                         sizeof *polyline->outlines);
    flatten(polyline, outlines, count);
    return !polyline->weights->is_constant || fxb_value_freeze(&polyline->length, err);
}

bool fxb_polyline_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                        struct fxb_polyline **out, struct fxb_error *err)
{
    struct written {
        const struct fxb_json *points;
        bool closed, smooth;
    } written = {0};
    static const struct fxb_field fields[] = {
        {FXB_FIELD(struct written, points), .required = true},
        {FXB_FIELD(struct written, closed)},
        {FXB_FIELD(struct written, smooth)},
        {0},
    };
    if (!fxb_scope_resolve_value(&scope, &json, err))
        return false;
    if (json->type == FXB_JSON_STRING || fxb_json_get(json, "keys"))
        return parse_outlines(scope, json, out, err);
    written.points = json;
    if ((json->type == FXB_JSON_OBJECT &&
         !fxb_fields_parse_in(scope, fields, json, &written, err)) ||
        !fxb_scope_resolve_value(&scope, &written.points, err))
        return false;
    const struct fxb_json *points = written.points;
    if (points->type != FXB_JSON_ARRAY || points->count < 2 || points->count > MOST_POINTS ||
        points->items[0]->type == FXB_JSON_NUMBER)
        return fxb_json_reject(
            err, points, "a path is SVG path data, or 2 to %d points, as in [[0, 0], [64, 32]]",
            MOST_POINTS);

    struct fxb_polyline *polyline = *out =
        fxb_value_create(scope->arena, sizeof *polyline, 1, lay_out);
    polyline->points = FXB_NEW(scope->arena, struct fxb_value *, points->count);
    polyline->point_count = points->count;
    polyline->is_closed = written.closed;
    polyline->is_smooth = written.smooth;
    polyline->vertex_count =
        (points->count - !written.closed) * (written.smooth ? PIECES_PER_CURVE : 1) + 1;
    polyline->vertices = FXB_NEW(scope->arena, struct fxb_polyline_vertex, polyline->vertex_count);
    bool is_constant = true;
    for (int i = 0; i < points->count; i++) {
        if (!fxb_value_parse(scope, points->items[i], (struct fxb_shape){.size = 2},
                             &polyline->points[i], err))
            return false;
        is_constant &= polyline->points[i]->is_constant;
    }
    return !is_constant || fxb_value_freeze(&polyline->length, err);
}

const struct fxb_polyline_vertex *fxb_polyline_find(const struct fxb_polyline_vertex *first,
                                                    const struct fxb_polyline_vertex *last,
                                                    double distance, double at[2])
{
    while (last - first > 1) {
        const struct fxb_polyline_vertex *middle = first + (last - first) / 2;
        *(middle->distance <= distance ? &first : &last) = middle;
    }
    const double piece = last->distance - first->distance;
    const double part = piece > 0 ? (distance - first->distance) / piece : 0;
    for (int axis = 0; axis < 2; axis++)
        at[axis] = first->at[axis] + (last->at[axis] - first->at[axis]) * part;
    return first;
}

struct motion {
    struct fxb_value base;
    struct fxb_polyline *polyline;
    struct fxb_value *along;
};

static bool compute_motion(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct motion *motion = (struct motion *)self;
    struct fxb_polyline *polyline = motion->polyline;
    double length, share;
    if (!fxb_value_at(motion->along, time, &share, err) ||
        !fxb_value_at(&polyline->length, time, &length, err))
        return false;
    const double distance =
        length * (polyline->is_closed ? share - floor(share) : fmin(fmax(share, 0), 1));
    fxb_polyline_find(polyline->vertices, polyline->vertices + polyline->vertex_count - 1, distance,
                      out);
    return true;
}

bool fxb_path_motion_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                           struct fxb_value **out, struct fxb_error *err)
{
    struct written {
        const struct fxb_json *path, *along;
    } written = {0};
    static const struct fxb_field fields[] = {
        {FXB_FIELD(struct written, path), .required = true},
        {FXB_FIELD(struct written, along), .required = true},
        {0},
    };
    struct motion *motion = fxb_value_create(scope->arena, sizeof *motion, 2, compute_motion);
    *out = &motion->base;
    if (!fxb_fields_parse(fields, json, &written, err) ||
        !fxb_polyline_parse(scope, written.path, &motion->polyline, err) ||
        !fxb_value_parse(scope, written.along, FXB_SCALAR, &motion->along, err))
        return false;
    return !motion->polyline->length.is_constant || !motion->along->is_constant ||
           fxb_value_freeze(*out, err);
}
