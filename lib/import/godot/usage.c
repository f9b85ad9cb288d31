/* What a shader's code uses. COLOR starts as the sprite's own, which therefore shows unless every
 * way through fragment() writes all of COLOR before reading it. */
#include "import/godot/godot.h"

#include "base/limits.h"

enum { RGB = 1, ALPHA = 2, WHOLE = RGB | ALPHA }; /* parts of COLOR */

struct walk {
    struct fxb_token *next;
    bool reads;
};

bool fxb_godot_mentions(struct fxb_godot_code code, const char *words)
{
    for (const struct fxb_token *token = code.first; token < code.end; token++)
        if (fxb_token_among(token, words))
            return true;
    return false;
}

/* These take the parts that have been written for certain, and return those after the code. */
static unsigned follow_expression(struct walk *walk, struct fxb_godot_code code, unsigned written)
{
    unsigned assigned = 0;
    if (fxb_token_is(code.first, "COLOR")) {
        struct fxb_token *part = fxb_token_is(code.first + 1, ".") ? code.first + 2 : NULL;
        struct fxb_token *equals = fxb_token_next(part ? part : code.first);
        if (fxb_token_is(equals, "=") && !fxb_token_is(equals + 1, "="))
            assigned = !part || fxb_token_among(part, "rgba xyzw") ? WHOLE
                       : fxb_token_among(part, "a w")              ? ALPHA
                       : fxb_token_among(part, "rgb xyz")          ? RGB
                                                                   : 0;
    }
    code.first += assigned != 0;
    walk->reads |= written != WHOLE && fxb_godot_mentions(code, "COLOR");
    return written | assigned;
}

static unsigned follow_statement(struct walk *walk, unsigned written, int depth);

static unsigned follow_branch(struct walk *walk, unsigned written, int depth)
{
    struct fxb_token *keyword = walk->next, *close = fxb_token_close(keyword + 1);
    follow_expression(walk, (struct fxb_godot_code){keyword, close}, written);
    walk->next = fxb_token_next(close);
    const unsigned taken = follow_statement(walk, written, depth + 1);
    /* Cases are not told apart, so one that writes speaks for all. */
    if (fxb_token_is(keyword, "switch"))
        return fxb_godot_mentions((struct fxb_godot_code){close, walk->next}, "default") ? taken
                                                                                         : written;
    if (!fxb_token_is(keyword, "if") || !fxb_token_is(walk->next, "else"))
        return written;
    walk->next = fxb_token_next(walk->next);
    return taken & follow_statement(walk, written, depth + 1);
}

static unsigned follow_statement(struct walk *walk, unsigned written, int depth)
{
    struct fxb_token *first = walk->next;
    walk->reads |= depth > FXB_MAX_NESTING;
    if (walk->reads) {
        walk->next = fxb_token_next(first);
        return written;
    }
    if (fxb_token_is(first, "{")) {
        struct fxb_token *close = fxb_token_close(first);
        for (walk->next = fxb_token_next(first); walk->next < close && written != WHOLE;)
            written = follow_statement(walk, written, depth + 1);
        walk->next = fxb_token_next(close);
        return written;
    }
    if (fxb_token_among(first, "if for while switch") && fxb_token_is(first + 1, "("))
        return follow_branch(walk, written, depth);
    struct fxb_token *end =
        fxb_token_is(first, "do")
            ? first
            : fxb_token_until(first, fxb_token_among(first, "case default") ? ":" : ";");
    walk->next = fxb_token_next(end);
    return fxb_token_is(first, "discard")
               ? WHOLE
               : follow_expression(walk, (struct fxb_godot_code){first, end}, written);
}

bool fxb_godot_reads_sprite(struct fxb_godot_code fragment)
{
    if (!fragment.first || fxb_godot_mentions(fragment, "TEXTURE"))
        return true;
    struct walk walk = {.next = fxb_token_until(fragment.first + 1, "{")};
    return follow_statement(&walk, 0, 0) != WHOLE || walk.reads;
}
