/* Outlines made of cubic Bezier curves, and SVG's path data for them. */
#ifndef FXB_ANIM_CURVES_H
#define FXB_ANIM_CURVES_H

#include "json/json.h"

enum { FXB_MAX_CURVES = 4096 };

struct fxb_cubic {
    double points[4][2];
};

/* One unbroken run of one or more curves. A closed one ends where it starts. */
struct fxb_subpath {
    struct fxb_cubic *curves;
    int count;
    bool is_closed;
};

struct fxb_curves {
    struct fxb_subpath *subpaths;
    int count;
};

struct fxb_cubic fxb_cubic_line(const double from[2], const double to[2]);
void fxb_cubic_at(const struct fxb_cubic *curve, double share, double out[2]);
/* How many straight pieces follow it closely enough for any density. */
int fxb_cubic_pieces(const struct fxb_cubic *curve);
/* Gives all the outlines as many subpaths, and those as many curves, keeping their shapes. */
void fxb_curves_match(struct fxb_arena *arena, struct fxb_curves *outlines, int count);
/* svg_path.c: `json` is a string. The result has at least one subpath. */
bool fxb_svg_path_parse(struct fxb_arena *arena, const struct fxb_json *json,
                        struct fxb_curves *out, struct fxb_error *err);

#endif
