/* Paths through points, measured by their length, and motion along them. */
#ifndef FXB_ANIM_POLYLINE_H
#define FXB_ANIM_POLYLINE_H

#include "anim/scope.h"

struct fxb_polyline_vertex {
    double at[2];
    double distance; /* from the start */
    bool is_start;   /* of a subpath: no piece leads to it */
    bool is_closed;  /* its subpath is */
};

struct fxb_polyline {
    struct fxb_value length; /* reading it at a time lays `vertices` out for that time */
    struct fxb_value **points;
    int point_count;
    bool is_closed, is_smooth;            /* it is closed if it is one closed subpath */
    struct fxb_polyline_vertex *vertices; /* the ends of its straight pieces; two or more */
    int vertex_count;
    /* In place of `points`: the vertices of each outline that it blends, and their weights. */
    double (*outlines)[2];
    struct fxb_value *weights;
};

/* An array of points; {"points": [...], "closed": false, "smooth": false}; SVG path data; or keys
 * of those. */
bool fxb_polyline_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                        struct fxb_polyline **out, struct fxb_error *err);
/* The point at a distance from the path's start, which lies between `first` and `last`. Returns the
 * vertex at which its piece starts. */
const struct fxb_polyline_vertex *fxb_polyline_find(const struct fxb_polyline_vertex *first,
                                                    const struct fxb_polyline_vertex *last,
                                                    double distance, double at[2]);
/* {"path": ..., "along": share}: a point, for fxb_value_parse. */
bool fxb_path_motion_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                           struct fxb_value **out, struct fxb_error *err);

#endif
