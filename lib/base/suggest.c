#include "base/suggest.h"

#include "base/integer.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 64, SHORTEST_PREFIX = 3 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours each count as one. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

static bool is_listed(const char *list, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = list; length && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

void fxb_suggestion_offer(struct fxb_suggestion *suggestion, const char *name)
{
    const size_t distance = edit_distance(suggestion->typed, name);
    const size_t allowed = 1 + strnlen(suggestion->typed, LONGEST) / 5;
    if (distance <= allowed && (!suggestion->best[0] || distance < suggestion->distance)) {
        snprintf(suggestion->best, sizeof suggestion->best, "%s", name);
        suggestion->distance = distance;
    }
    const size_t length = strlen(name);
    if (length >= SHORTEST_PREFIX && length > strlen(suggestion->prefix) &&
        strncmp(suggestion->typed, name, length) == 0)
        snprintf(suggestion->prefix, sizeof suggestion->prefix, "%s", name);
    if (is_listed(suggestion->known, name))
        return;
    const size_t used = strlen(suggestion->known), room = sizeof suggestion->known - used;
    if (length + sizeof ", " > room)
        suggestion->known_is_cut = true;
    else
        snprintf(suggestion->known + used, room, "%s%s", used ? ", " : "", name);
}

void fxb_suggestion_write(const struct fxb_suggestion *suggestion, struct fxb_error *err)
{
    if (suggestion->best[0])
        fxb_error_hint(err, "did you mean \"%s\"?", suggestion->best);
    else if (suggestion->prefix[0])
        fxb_error_hint(err, "did you mean \"%s\"? Or use one of: %s%s", suggestion->prefix,
                       suggestion->known, suggestion->known_is_cut ? ", ..." : "");
    else if (!suggestion->known[0])
        fxb_error_hint(err, "there are none");
    else
        fxb_error_hint(err, "use one of: %s%s", suggestion->known,
                       suggestion->known_is_cut ? ", ..." : "");
}
