/* Equal cells, row by row. */
#include "output/atlas/layout.h"

#include "output/box.h"

#include <math.h>

/* A near-square page, or as many columns as it takes to stay on one. */
static int choose_columns(const struct fxb_sheet *sheet, int cell_width, int cell_height)
{
    const int side = fxb_page_side(sheet->output), count = sheet->frame_count;
    const int square = (int)ceil(sqrt((double)count * cell_height / cell_width));
    const int columns = MIN(MAX(square, fxb_divide_up(count, side / cell_height)), count);
    return MIN(sheet->output->power_of_two ? fxb_next_power_of_two(columns) : columns,
               side / cell_width);
}

/* A clip that would fit a page of its own is not split. */
static int frames_on_page(const struct fxb_sheet *sheet, int first, int capacity)
{
    int count = 0;
    while (first + count < sheet->frame_count) {
        const int run = fxb_sheet_run(sheet, first + count, sheet->frame_count);
        if (count + run > capacity)
            return run > capacity ? capacity : count;
        count += run;
    }
    return count;
}

static struct fxb_box largest_cell(const struct fxb_sheet *sheet)
{
    struct fxb_box cell = {0, 0, 1, 1};
    for (int i = 0; i < sheet->frame_count; i++) {
        cell.width = MAX(cell.width, fxb_cell_side(sheet->output, sheet->frames[i].trim.width));
        cell.height = MAX(cell.height, fxb_cell_side(sheet->output, sheet->frames[i].trim.height));
    }
    return cell;
}

int fxb_untrimmed_pages(const struct fxb_sheet *sheet)
{
    const struct fxb_box cell = largest_cell(sheet);
    const int side = fxb_page_side(sheet->output), columns = sheet->output->columns;
    const int rows = sheet->output->grid[1] ? sheet->output->grid[1] : side / cell.height;
    const int capacity = MAX((columns ? columns : side / cell.width) * rows, 1);
    int pages = 0;
    for (int first = 0; first < sheet->frame_count; pages++)
        first += frames_on_page(sheet, first, capacity);
    return pages;
}

static bool is_even(const struct fxb_output *output)
{
    return output->power_of_two && fxb_is_power_of_two(output->columns);
}

/* Engines divide the whole page evenly, so the cells grow with it, around their frames. */
int fxb_grid_pitch(const struct fxb_output *output, int cell_side)
{
    return is_even(output) ? fxb_next_power_of_two(cell_side) : cell_side;
}

void fxb_layout_grid(struct fxb_sheet *sheet)
{
    const struct fxb_output *output = sheet->output;
    const int block = fxb_output_block(output);
    const struct fxb_box cell = largest_cell(sheet);

    const int width = fxb_grid_pitch(output, cell.width),
              height = fxb_grid_pitch(output, cell.height);
    const int lead_x = fxb_cell_lead(output) + (width - cell.width) / 2 / block * block;
    const int lead_y = fxb_cell_lead(output) + (height - cell.height) / 2 / block * block;
    const int columns = output->columns ? output->columns : choose_columns(sheet, width, height);
    const int fitting = fxb_page_side(output) / height;
    const int capacity = columns * (output->grid[1] ? output->grid[1] : fitting);

    for (int first = 0, count; first < sheet->frame_count; first += count) {
        count = frames_on_page(sheet, first, capacity);
        for (int i = 0; i < count; i++) {
            struct fxb_sheet_frame *frame = &sheet->frames[first + i];
            frame->page = sheet->page_count;
            frame->original = first + i;
            frame->cell =
                (struct fxb_box){i % columns * width, i / columns * height, width, height};
            frame->x = frame->cell.x + lead_x;
            frame->y = frame->cell.y + lead_y;
        }
        const int used_rows = output->grid[1] ? output->grid[1] : fxb_divide_up(count, columns);
        const int rows = is_even(output) ? fxb_next_power_of_two(used_rows) : used_rows;
        struct fxb_sheet_page *page = FXB_APPEND(sheet->arena, sheet->pages, sheet->page_count);
        *page =
            (struct fxb_sheet_page){first, count, columns * width, rows * height, columns, rows};
        if (output->power_of_two) {
            page->width = fxb_next_power_of_two(page->width);
            page->height = fxb_next_power_of_two(page->height);
        }
    }
}
