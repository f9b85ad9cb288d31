/* Trimmed frames, packed tightly. Repeats share a cell only within a page, because PixiJS resolves
 * an animation within one. */
#include "output/atlas/layout.h"

#include "output/atlas/maxrects.h"
#include "output/box.h"

#include <stdlib.h>

/* How many frames ahead the search for a page's end starts to look. */
enum { FIRST_REACH = 4096 };

struct packer {
    struct fxb_sheet *sheet;
    int side;
    int arrived; /* frames */
    /* The distinct tiles of the frames last gathered: their cells, and their first frames. */
    struct fxb_box *cells;
    int *originals, cell_count;
    int *cell_of_tile; /* stale for the other tiles */
};

/* Stops early once the cells exceed a page's area. Returns the end of the frames that did not. */
static int gather(struct packer *packer, int first, int end)
{
    const struct fxb_sheet *sheet = packer->sheet;
    int64_t room = (int64_t)packer->side * packer->side;
    packer->cell_count = 0;
    for (int i = first; i < end; i++) {
        const struct fxb_sheet_frame *frame = &sheet->frames[i];
        int *cell = &packer->cell_of_tile[frame->tile];
        /* An index left from an earlier gathering fails this test, so none need be cleared. */
        if (*cell < packer->cell_count &&
            sheet->frames[packer->originals[*cell]].tile == frame->tile)
            continue;
        const int width = fxb_cell_side(sheet->output, frame->trim.width);
        const int height = fxb_cell_side(sheet->output, frame->trim.height);
        room -= (int64_t)width * height;
        if (room < 0)
            return i;
        *cell = packer->cell_count++;
        packer->cells[*cell] = (struct fxb_box){0, 0, width, height};
        packer->originals[*cell] = i;
    }
    return end;
}

static bool fits(struct packer *packer, int first, int end)
{
    return gather(packer, first, end) == end &&
           fxb_maxrects_fit(packer->cells, packer->cell_count, packer->side);
}

/* Where a page may end: after each clip, and anywhere in one that is too large for a page. */
static int list_ends(struct packer *packer, int first, int *ends)
{
    int count = 0;
    for (int end; first < packer->arrived; first = end) {
        end = first + fxb_sheet_run(packer->sheet, first, packer->arrived);
        for (int i = fits(packer, first, end) ? end : first + 1; i <= end; i++)
            ends[count++] = i;
    }
    return count;
}

/* A page can end no later than this. Repeats take no area, so area alone might let every page look
 * through the rest of the sheet. */
static int find_bound(struct packer *packer, int first)
{
    int reach = FIRST_REACH;
    while (first + reach < packer->arrived && fits(packer, first, first + reach))
        reach *= 2;
    return gather(packer, first, MIN(first + reach, packer->arrived));
}

/* The index of the last end that the page can reach. It can always reach ends[0]. */
static int furthest_end(struct packer *packer, int first, int bound, const int *ends, int count)
{
    int good = 0, bad = 1;
    while (bad < count && ends[bad] <= bound)
        bad++;
    /* The first try is for all that the bound allows, which is usually the whole sheet. */
    for (int next = bad - 1; next > good; next = (good + bad) / 2) {
        if (fits(packer, first, ends[next]))
            good = next;
        else
            bad = next;
    }
    return good;
}

static void add_page(struct packer *packer, int first, int end, struct fxb_pool *pool)
{
    struct fxb_sheet *sheet = packer->sheet;
    gather(packer, first, end);
    const struct fxb_box size = fxb_maxrects_pack(packer->cells, packer->cell_count, packer->side,
                                                  sheet->output->power_of_two, pool);
    const int lead = fxb_cell_lead(sheet->output);
    for (struct fxb_sheet_frame *frame = &sheet->frames[first]; frame < &sheet->frames[end];
         frame++) {
        const int cell = packer->cell_of_tile[frame->tile];
        frame->page = sheet->page_count;
        frame->original = packer->originals[cell];
        frame->cell = packer->cells[cell];
        frame->x = frame->cell.x + lead;
        frame->y = frame->cell.y + lead;
    }
    *FXB_APPEND(sheet->arena, sheet->pages, sheet->page_count) = (struct fxb_sheet_page){
        .first = first, .count = end - first, .width = size.width, .height = size.height};
}

void fxb_layout_packed(struct fxb_sheet *sheet, int arrived, struct fxb_pool *pool)
{
    const struct fxb_sheet_page *last = sheet->pages ? &sheet->pages[sheet->page_count - 1] : NULL;
    int first = last ? last->first + last->count : 0;
    const size_t waiting = (size_t)(arrived - first);
    struct packer packer = {
        .sheet = sheet,
        .side = fxb_page_side(sheet->output),
        .arrived = arrived,
        .cells = fxb_alloc(waiting, sizeof(struct fxb_box)),
        .originals = fxb_alloc(waiting, sizeof(int)),
        .cell_of_tile = fxb_alloc((size_t)sheet->tile_count, sizeof(int)),
    };
    int *ends = fxb_alloc(waiting, sizeof *ends);
    const int end_count = list_ends(&packer, first, ends);
    for (int next = 0; next < end_count; first = ends[next++]) {
        const int bound = find_bound(&packer, first);
        if (arrived < sheet->frame_count && MAX(bound, ends[next]) == arrived)
            break;
        next += furthest_end(&packer, first, bound, ends + next, end_count - next);
        add_page(&packer, first, ends[next], pool);
    }
    free(ends);
    free(packer.cells);
    free(packer.originals);
    free(packer.cell_of_tile);
}
