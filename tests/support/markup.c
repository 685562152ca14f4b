#include "tests/support/markup.h"

#include "tests/support/test.h"

#include <string.h>

enum { DEEPEST = 32 };

#define EXPECT(holds, what, at) ((holds) ? (void)0 : complain(what, at))

static void complain(const char *what, const char *at)
{
    ck_abort_msg("%s at: %.80s", what, at);
}

static const char *skip_text(const char *at, char end)
{
    for (; *at && *at != end; at++) {
        EXPECT(*at != '<' && (*at == '\n' || (unsigned char)*at >= ' '), "a bad character", at);
        EXPECT(*at != '&' || (at[1] == '#' && at[2 + strspn(at + 2, "0123456789")] == ';'),
               "a bare ampersand", at);
    }
    return at;
}

/* Returns where the tag's '>' is. */
static const char *skip_attributes(const char *at)
{
    while (*(at += strcspn(at, "=<>")) == '=') {
        EXPECT(at[1] == '"', "an unquoted attribute", at);
        at = skip_text(at + 2, '"');
    }
    EXPECT(*at == '>', "an open tag", at);
    return at;
}

void assert_well_formed(const char *markup)
{
    const char *open[DEEPEST] = {0};
    size_t depth = 0;
    for (const char *at = markup; *(at = skip_text(at, '<')); at++) {
        const bool closes = at[1] == '/';
        const char *name = at + 1 + closes;
        const size_t length = strcspn(name, " />");
        at = skip_attributes(name);
        if (closes) {
            const char *opened = depth ? open[--depth] : "";
            EXPECT(!strncmp(opened, name, length) && strcspn(opened, " >") == length, "a stray end",
                   name);
        } else if (at[-1] != '/' && *name != '?' && *name != '!' && depth < DEEPEST) {
            open[depth++] = name;
        }
    }
    ck_assert_uint_eq(depth, 0);
}
