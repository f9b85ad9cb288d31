/* Splits shader text into tokens. Macros are not expanded. */
#ifndef FXB_SHADER_SCAN_H
#define FXB_SHADER_SCAN_H

#include "shader/token.h"

/* One array, which ends with an FXB_TOKEN_END whose text is empty; token[-1] of the first is
 * another. `text` is borrowed. Comments are not tokens. */
struct fxb_token *fxb_scan(struct fxb_arena *arena, const char *text);
/* How many that would give, without their memory. */
size_t fxb_count_tokens(const char *text);
bool fxb_is_identifier(const char *text);
/* Works out each `reach` from the depths, for tokens that were put together after scanning. */
void fxb_tokens_link(struct fxb_token *first);

#endif
