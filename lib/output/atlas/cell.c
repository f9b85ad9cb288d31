#include "output/atlas/layout.h"

#include "base/limits.h"
#include "base/path.h"
#include "output/box.h"

enum { WEBP_MAX_SIDE = 16383 };

static int format_side(const struct fxb_output *output)
{
    return fxb_path_ends_with(output->path, ".webp") ? WEBP_MAX_SIDE : FXB_MAX_SIDE;
}

int fxb_page_side(const struct fxb_output *output)
{
    const int side = MIN(output->max_size, format_side(output));
    return output->power_of_two ? fxb_next_power_of_two(side + 1) / 2 : side;
}

int fxb_cell_lead(const struct fxb_output *output)
{
    return fxb_round_up(output->extrude + output->padding / 2, fxb_output_block(output));
}

int fxb_cell_side(const struct fxb_output *output, int frame_side)
{
    const int trail = output->extrude + (output->padding + 1) / 2;
    return fxb_cell_lead(output) + fxb_round_up(frame_side + trail, fxb_output_block(output));
}

bool fxb_cell_check(const struct fxb_output *output, const char *name, int width, int height,
                    struct fxb_error *err)
{
    const int side = fxb_page_side(output);
    const int cell_width = fxb_cell_side(output, width);
    const int cell_height = fxb_cell_side(output, height);
    const int columns = output->layout == FXB_LAYOUT_GRID ? MAX(output->columns, 1) : 1;
    if (output->power_of_two && output->layout == FXB_LAYOUT_GRID &&
        !fxb_is_power_of_two(fxb_output_block(output)))
        return fxb_reject(err, output->path,
                          "a power-of-two grid's cells would share blocks of %d pixels",
                          output->astc_block) ||
               fxb_hint(err, "set astc_block to 4x4 or 8x8, or use the packed layout");
    int64_t needed = MAX(cell_width, cell_height);
    const char *other_way = "lower size or density";
    if (needed > side) {
        fxb_error_set(err, FXB_BAD_INPUT, output->path, 0,
                      "\"%s\" needs a cell of %dx%d pixels, but max_size allows pages of %dx%d",
                      name, cell_width, cell_height, side, side);
        if (MAX(width, height) <= side && (output->padding || output->extrude))
            other_way = "set padding and extrude to 0";
    } else {
        const int64_t across = (int64_t)columns * cell_width;
        const int64_t down = (int64_t)output->grid[1] * cell_height;
        needed = MAX(across, down);
        if (needed <= side)
            return true;
        fxb_error_set(err, FXB_BAD_INPUT, output->path, 0,
                      "%d %s of %d pixels do not fit the %d that max_size allows",
                      across < down ? output->grid[1] : columns, across < down ? "rows" : "columns",
                      across < down ? cell_height : cell_width, side);
        other_way = output->grid[0] ? "use a smaller grid or size" : "use fewer columns";
    }
    if (output->power_of_two && needed <= FXB_MAX_SIDE)
        needed = fxb_next_power_of_two((int)needed);
    if (needed > format_side(output))
        return fxb_hint(err, "%s", other_way);
    return fxb_hint(err, "raise max_size to %d, or %s", (int)needed, other_way);
}
