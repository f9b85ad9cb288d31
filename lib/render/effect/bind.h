/* Making a shader's inputs of what arguments supply. Textures are borrowed until the layer is
 * drawn. */
#ifndef FXB_RENDER_EFFECT_BIND_H
#define FXB_RENDER_EFFECT_BIND_H

#include "params/supply.h"
#include "render/context.h"

/* arguments.c: adds what the arguments supply at this moment. */
bool fxb_args_bind(const struct fxb_layer_context *context, const struct fxb_args *args,
                   struct fxb_inputs *inputs, struct fxb_error *err);

/* rasters.c */
bool fxb_raster_bind(const struct fxb_layer_context *context, const struct fxb_raster_input *input,
                     struct fxb_inputs *inputs, struct fxb_error *err);

/* grids.c: gives the picture and its size, and adds STEM_grid to the inputs. */
bool fxb_grid_bind(const struct fxb_layer_context *context, const struct fxb_picture_input *input,
                   struct fxb_inputs *inputs, struct fxb_texture **out, double size[2],
                   struct fxb_error *err);

/* pictures.c */
bool fxb_cel_texture(const struct fxb_layer_context *context, const struct fxb_picture_input *input,
                     struct fxb_texture **out, double size[2], struct fxb_error *err);
bool fxb_picture_bind(const struct fxb_layer_context *context,
                      const struct fxb_picture_input *input, struct fxb_inputs *inputs,
                      struct fxb_error *err);
bool fxb_mask_texture(const struct fxb_layer_context *context, struct fxb_texture **out,
                      struct fxb_error *err);
bool fxb_link_texture(const struct fxb_layer_context *context, const struct fxb_link *link,
                      bool is_mask, struct fxb_texture **out, struct fxb_error *err);
bool fxb_image_texture(const struct fxb_layer_context *context, const struct fxb_image *image,
                       enum fxb_encoding encoding, struct fxb_texture **out, struct fxb_error *err);
/* Nearest under pixel_art. */
struct fxb_sampling fxb_sampling_for(struct fxb_look look, struct fxb_sampling wanted);

/* Replaces the caller's hold on *texture with one on its converted copy. */
bool fxb_texture_convert(const struct fxb_layer_context *context, struct fxb_texture **texture,
                         enum fxb_encoding from, enum fxb_encoding to, bool flip,
                         enum fxb_precision precision, struct fxb_error *err);

#endif
