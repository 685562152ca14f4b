#include "core/report/tables.h"

#include "core/cluster/tree.h"

#include <stdlib.h>
#include <string.h>

/* Unquoted, an underscore would be read as a space. */
static void append_name(ds_text *out, const char *raw)
{
    ds_text plain = {0};
    ds_text_append_plain(&plain, raw);
    const char *name = ds_text_string(&plain);
    const char *quote = strpbrk(name, " _()[]':;,\"={}\\") ? "'" : "";
    ds_text_append(out, quote, strlen(quote));
    for (; *name; name++)
        ds_text_append(out, *name == '\'' ? "''" : name, *name == '\'' ? 2 : 1);
    ds_text_append(out, quote, strlen(quote));
    out->failed |= plain.failed;
    ds_text_free(&plain);
}

static double height_of(const ds_tree *tree, size_t node)
{
    return node < tree->n_samples ? 0 : tree->height[node - tree->n_samples];
}

typedef struct {
    uint32_t node, children_done;
} visit;

/* Keeps its own stack, since a tree can be as deep as it has samples. Branches are half the
 * difference in height, so the path between two samples is the height at which they join. */
void ds_write_newick(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_tree tree = ds_tree_of(result);
    const size_t n = tree.n_samples;
    ds_text *out = &writer->text;
    visit *path = ds_alloc(n, sizeof *path);
    if (!path) {
        out->failed = true;
        return;
    }
    path[0].node = (uint32_t)(2 * n - 2);
    for (size_t depth = 1; depth > 0;) {
        visit *at = &path[depth - 1];
        if (at->node >= n && at->children_done < 2) {
            ds_text_append(out, at->children_done ? "," : "(", 1);
            path[depth++] = (visit){tree.children[2 * (at->node - n) + at->children_done++], 0};
            continue;
        }
        if (at->node < n)
            append_name(out, ds_scope_id(scope, at->node));
        else
            ds_text_append(out, ")", 1);
        ds_text_append(out, --depth ? ":" : ";", 1);
        if (depth)
            ds_append_number(
                out, (height_of(&tree, path[depth - 1].node) - height_of(&tree, at->node)) / 2);
    }
    ds_end_row(writer);
    free(path);
}
