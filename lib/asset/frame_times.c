/* Frames that each have their own duration. */
#include "asset/flipbook.h"

#include <math.h>

enum { MOST_PARTS = 6 }; /* into which the shortest frame is cut, to make the others whole */

/* At 30 fps a GIF's frames last 30 or 40 ms, but none starts a whole tick from where it should. */
static bool is_even(const struct fxb_flipbook *book, double total, double shortest)
{
    double tick = 0.01, start = 0, early = 0, late = 0;
    for (int i = 0; i < book->count; i++) {
        const double ticks = book->cels[i].seconds / 0.01, drift = start - total * i / book->count;
        tick = fabs(ticks - round(ticks)) > 1e-6 ? 0.001 : tick;
        early = fmin(early, drift);
        late = fmax(late, drift);
        start += book->cels[i].seconds;
    }
    return late - early < fmin(1.5 * tick, shortest / 2);
}

void fxb_flipbook_time(struct fxb_arena *arena, struct fxb_flipbook *book)
{
    double total = 0, shortest = INFINITY;
    for (int i = 0; i < book->count; i++) {
        total += book->cels[i].seconds;
        shortest = book->cels[i].seconds > 0 ? fmin(shortest, book->cels[i].seconds) : shortest;
    }
    if (total <= 0)
        return;
    if (is_even(book, total, shortest)) {
        /* A stated rate is more exact than durations in whole milliseconds. */
        book->fps = book->fps > 0 ? book->fps : book->count / total;
        return;
    }
    double *starts = FXB_NEW(arena, double, book->count + 1);
    for (int i = 0; i < book->count; i++)
        starts[i + 1] = starts[i] + book->cels[i].seconds / shortest;
    book->fps = 1 / shortest;
    book->starts = starts;
}

double fxb_flipbook_length(const struct fxb_flipbook *book)
{
    return book->starts ? book->starts[book->count] : book->count;
}

int fxb_flipbook_cel_at(const struct fxb_flipbook *book, double frames)
{
    if (!book->starts)
        return (int)fmin(fmax(frames, 0), book->count - 1);
    int low = 0;
    for (int high = book->count; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(book->starts[middle] <= frames ? &low : &high) = middle;
    }
    return low;
}

static bool has_whole_parts(const struct fxb_flipbook *book, int parts)
{
    for (int i = 1; i <= book->count; i++)
        if (fabs(book->starts[i] * parts - round(book->starts[i] * parts)) > 0.05)
            return false;
    return true;
}

struct fxb_flipbook fxb_flipbook_even(struct fxb_arena *arena, const struct fxb_flipbook *book,
                                      int most)
{
    struct fxb_flipbook even = *book;
    if (!book->starts)
        return even;
    int parts = 1;
    while (parts <= MOST_PARTS && !has_whole_parts(book, parts))
        parts++;
    const double length = fxb_flipbook_length(book);
    even.count = (int)fmin(round(length * (parts > MOST_PARTS ? 1 : parts)), most);
    even.fps = book->fps * even.count / length;
    even.starts = NULL;
    even.cels = FXB_NEW(arena, struct fxb_cel, even.count);
    for (int i = 0; i < even.count; i++)
        even.cels[i] = book->cels[fxb_flipbook_cel_at(book, (i + 0.5) * length / even.count)];
    return even;
}
