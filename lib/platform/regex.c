#include "platform/regex.h"

#include <errno.h>
#ifdef _WIN32
#include <tre/regex.h>
#else
#include <regex.h>
#endif
#include <stdlib.h>

struct fxb_regex {
    regex_t compiled;
};

struct fxb_regex *fxb_regex_create(const char *pattern, enum fxb_regex_subject subject)
{
    const int flags = subject == FXB_REGEX_NAME ? REG_ICASE | REG_NOSUB : REG_NEWLINE;
    struct fxb_regex *regex = malloc(sizeof *regex);
    const int code = regex ? regcomp(&regex->compiled, pattern, REG_EXTENDED | flags) : REG_ESPACE;
    if (code == 0)
        return regex;
    free(regex);
    errno = code == REG_ESPACE ? ENOMEM : EINVAL;
    return NULL;
}

void fxb_regex_free(struct fxb_regex *regex)
{
    if (regex)
        regfree(&regex->compiled);
    free(regex);
}

bool fxb_regex_match(const struct fxb_regex *regex, const char *subject,
                     struct fxb_regex_group groups[FXB_REGEX_MOST_GROUPS])
{
    regmatch_t parts[FXB_REGEX_MOST_GROUPS];
    if (regexec(&regex->compiled, subject, groups ? FXB_REGEX_MOST_GROUPS : 0, parts, 0) != 0)
        return false;
    for (int i = 0; groups && i < FXB_REGEX_MOST_GROUPS; i++)
        groups[i] = (struct fxb_regex_group){parts[i].rm_so, parts[i].rm_eo};
    return true;
}
