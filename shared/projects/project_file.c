#include "shared/projects/project_file.h"

#include "shared/base/unicode.h"
#include "shared/os/files.h"

enum { PROJECT_FILE_LIMIT = 8 << 20 };

bool project_has_line(const ProjectFile *file, const char *start)
{
    StrList lines = str_lines(file->text);
    FOR_EACH (const char *, line, lines)
        if (str_starts(str_trim(*line), start))
            return true;
    return false;
}

bool folder_is_package(const char *folder)
{
    return first_existing(folder, STRLIST("pyproject.toml", "setup.py")) != NULL;
}

static bool has_beside(const ProjectFile *file, const char *name)
{
    return file_exists(path_join(file->folder, name));
}

static ProjectKind kind_of(const ProjectFile *file)
{
    const char *name = str_lower(path_name(file->path));
    if (str_ends(name, ".yml") || str_ends(name, ".yaml"))
        return PROJECT_CONDA;
    if (str_eq(name, "pixi.toml"))
        return PROJECT_PIXI;
    if (str_eq(name, "setup.py") || str_eq(name, "setup.cfg"))
        return PROJECT_PACKAGE;
    if (!str_eq(name, "pyproject.toml"))
        return PROJECT_REQUIREMENTS;
    if (project_has_line(file, "[tool.pixi") && !has_beside(file, "uv.lock"))
        return PROJECT_PIXI;
    bool is_of_uv = has_beside(file, "uv.lock") || project_has_line(file, "[tool.uv") ||
                    project_has_line(file, "[[tool.uv");
    return is_of_uv ? PROJECT_UV : PROJECT_PACKAGE;
}

/* A project's lock is what its authors run. */
static const char *file_in(const char *folder)
{
    if (file_exists(path_join(folder, "uv.lock")))
        return path_join(folder, "pyproject.toml");
    return first_existing(folder, STRLIST("pixi.toml", "environment.yml", "environment.yaml",
                                          "requirements.txt", "pyproject.toml", "setup.py"));
}

static const char *file_meant(const char *path)
{
    if (folder_exists(path))
        return file_in(path);
    if (str_eq(path_name(path), "uv.lock"))
        return path_join(path_parent(path), "pyproject.toml");
    if (!str_eq(path_name(path), "pixi.lock"))
        return path;
    return first_existing(path_parent(path), STRLIST("pixi.toml", "pyproject.toml"));
}

Error project_encoding_error(ProjectKind kind, Bytes content)
{
    Encoding encoding = encoding_detect(content);
    bool is_marked_utf16 = encoding == ENCODING_UTF16LE_BOM || encoding == ENCODING_UTF16BE_BOM;
    if (is_marked_utf16 && kind == PROJECT_REQUIREMENTS)
        return NULL;
    if (is_marked_utf16 || encoding == ENCODING_UTF16LE_BARE)
        return TR("It is saved as UTF-16, in a form that its tool cannot read. Save it as UTF-8.");
    if (bytes_have_zero(content))
        return TR("It is no text, or a part of it is UTF-16, as after PowerShell's >>. Save it as "
                  "UTF-8.");
    if (!unicode_is_valid_utf8(content))
        return TR(
            "It is saved in a legacy code page, which its tool cannot read. Save it as UTF-8.");
    return NULL;
}

static Error foreign_file_error(const char *name)
{
    bool is_foreign =
        str_starts(name, "Pipfile") || str_eq(name, "poetry.lock") || str_eq(name, "pdm.lock") ||
        str_ends(name, ".whl") ||
        (str_ends(name, ".toml") && !str_eq(name, "pyproject.toml") && !str_eq(name, "pixi.toml"));
    return is_foreign ? TR("Name a requirements.txt, pyproject.toml, pixi.toml or environment.yml.")
                      : NULL;
}

Error project_file_open(const char *path, ProjectFile *file)
{
    const char *meant = file_meant(path);
    if (!meant)
        return error_refused(str_format(TR("There is no requirements.txt, pyproject.toml, "
                                           "pixi.toml or environment.yml for %s."),
                                        path));
    Bytes content;
    OsResult result = file_read(meant, PROJECT_FILE_LIMIT, &content);
    if (result.code)
        return result.code == OS_FAILED ? cannot_read(meant, result)
                                        : error_refused(cannot_read(meant, result));
    *file = (ProjectFile){.path = meant,
                          .folder = str_or(path_parent(meant), "/"),
                          .text = unicode_decode_file(content)};
    file->kind = kind_of(file);
    Error error =
        str_or(foreign_file_error(path_name(meant)), project_encoding_error(file->kind, content));
    return error ? error_refused(str_format(TR("%s cannot be used. %s"), meant, error)) : NULL;
}
