/* A page cut into equal cells. */
#include "asset/flipbook.h"

#include "base/integer.h"

/* Engines span a power-of-two page with cells that need not be whole pixels, such as 5 in 1024. */
enum { LEAST_SPANNING_CELL = 32 };

/* Sets a cell's side, and the length that `count` cells and as many gaps take. */
static bool divide(int side, int count, int margin, int gap, int *cell, int *span)
{
    *span = side - 2 * margin + gap;
    /* Some exporters put a gap after the last cell too. */
    *span -= *span % count ? gap : 0;
    *cell = *span / count - gap;
    return *cell > 0 && (*span % count == 0 || (!margin && !gap && fxb_is_power_of_two(side) &&
                                                *cell >= LEAST_SPANNING_CELL));
}

bool fxb_flipbook_of_grid(struct fxb_arena *arena, const struct fxb_image *page,
                          struct fxb_cell_grid grid, struct fxb_flipbook *out,
                          struct fxb_error *err)
{
    const int sides[] = {page->width, page->height}, count = grid.cells[0] * grid.cells[1];
    int size[2], span[2];
    for (int axis = 0; axis < 2; axis++)
        if (!divide(sides[axis], grid.cells[axis], grid.margin[axis], grid.gap[axis], &size[axis],
                    &span[axis]))
            return fxb_reject(err, NULL,
                              "%dx%d pixels cannot hold %d columns and %d rows of equal cells",
                              sides[0], sides[1], grid.cells[0], grid.cells[1]) ||
                   fxb_hint(err, "set \"margin\" for space round the grid, and \"gap\" for space "
                                 "between its cells");
    *out = (struct fxb_flipbook){FXB_NEW(arena, struct fxb_cel, count), count, .density = 1,
                                 .is_premultiplied = page->is_premultiplied};
    for (int i = 0; i < count; i++) {
        const int place[] = {i % grid.cells[0], i / grid.cells[0]};
        struct fxb_cel *cel = &out->cels[i];
        cel->page = page;
        for (int axis = 0; axis < 2; axis++) {
            cel->corner[axis] =
                grid.margin[axis] +
                (place[axis] * span[axis] + grid.cells[axis] / 2) / grid.cells[axis];
            cel->size[axis] = cel->full[axis] = size[axis];
        }
    }
    return true;
}
