#include "wsl/install/mend_headers.h"

#include "shared/base/version.h"
#include "shared/data/compilers.h"
#include "shared/os/files.h"
#include "shared/probe/math_header.h"
#include "shared/probe/toolkit_files.h"
#include "shared/tree/tree.h"
#include "wsl/os/linux.h"

static const char *mending_text(StrList functions, const char *glibc)
{
    if (functions.count == 0)
        return NULL;
    return str_format(TR("Mend include/crt/math_functions.h for glibc %s: add __THROW to %s."),
                      glibc, str_join(functions, ", "));
}

const char *mending_foreseen(const char *cuda, const char *glibc)
{
    StrList of_glibc = glibc_math_functions("/", glibc);
    StrList functions = {0};
    FOR_ROWS (GlibcLimit, limit, glibc_limits) {
        FOR_EACH (const char *const, name, limit->functions)
            if (strlist_has(of_glibc, *name) && version_compare(cuda, limit->oldest_cuda) < 0)
                strlist_add(&functions, *name);
    }
    return mending_text(functions, glibc);
}

const char *mending_needed(const char *toolkit, const char *glibc)
{
    return mending_text(toolkit_math_clashes(toolkit, glibc_math_functions("/", glibc)), glibc);
}

/* A link is replaced, and never written through. */
static Error put_file(const char *path, Bytes content)
{
    OsResult result = folder_make_all(path_parent(path));
    if (!result.code)
        result = os_remove_file(path);
    if (!result.code || result.code == OS_NOT_FOUND)
        result = os_write_file(path, content, OS_WRITE_QUICK);
    return cannot_write(path, result);
}

/* gcc follows the link of a header that it finds through -isystem, as CMake has it, and takes that
 * header's neighbours from the other toolkit. So those that lead to the mended one are copies. */
static Error copy_linked_neighbours(const char *include, const char *target)
{
    StrList names = folder_names(path_join(include, "crt"));
    FOR_EACH (const char *, name, names)
        *name = path_join("crt", *name);
    strlist_add(&names, "cuda_runtime.h");
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(include, *name);
        if (!str_starts(os_link_target(path), "/"))
            continue;
        Bytes content;
        Error error = cannot_read(path, file_read(path, FILE_LIMIT, &content));
        if (error || (error = put_file(path_join(target, *name), content)))
            return error;
    }
    return NULL;
}

/* Reads the header from the tree, and writes it to the same place in the part. */
static Error mend_into(const char *tree, const char *part, StrList functions)
{
    StrList places = toolkit_header_folders();
    FOR_EACH (const char *, place, places) {
        const char *include = path_join(tree, *place);
        const char *inside = str_after(os_real_path(path_join(include, "crt")),
                                       str_format("%s/", str_or(os_real_path(tree), tree)));
        if (!str_ends(inside, "/crt"))
            continue;
        const char *text = file_text_noting_errors(path_join(include, MATH_HEADER));
        if (math_header_clashes(text, functions).count == 0)
            continue;
        const char *target = path_join(part, path_parent(inside));
        Error error = copy_linked_neighbours(include, target);
        if (error || (error = put_file(path_join(target, MATH_HEADER),
                                       bytes_of(math_header_mended(text, functions)))))
            return error;
    }
    return NULL;
}

Error mend_headers(Step *step, const char *glibc)
{
    StrList functions = glibc_math_functions("/", glibc);
    if (functions.count == 0)
        return NULL;
    FOR_EACH (const char *, key, step->keys) {
        const char *part = path_join(step->source, str_until(*key, "="));
        if (toolkit_header(part, MATH_HEADER))
            return mend_into(part, part, functions);
    }
    if (toolkit_math_clashes(step->path, functions).count == 0)
        return NULL;
    strlist_add(&step->keys, str_format(MENDED_PART "=%s", glibc));
    return mend_into(step->path, path_join(step->source, MENDED_PART), functions);
}
