#include "shared/facts/libraries.h"

const Library *library_find(Libraries libraries, const char *name)
{
    FOR_EACH (const Library, library, libraries)
        if (str_eq(library->name, name))
            return library;
    return NULL;
}

const LibraryFile *library_winner(const Library *library)
{
    return library && library->files.count > 0 ? library->files.items : NULL;
}

static const char *const route_names[] = {[ROUTE_UNKNOWN] = "unknown",
                                          [ROUTE_PRELOAD] = "preload",
                                          [ROUTE_OWN] = "own",
                                          [ROUTE_LIBRARY_PATH] = "library_path",
                                          [ROUTE_CACHE] = "cache",
                                          [ROUTE_SYSTEM] = "system",
                                          NULL};

static const char *const line_edit_names[] = {[LINE_IS_PLAIN] = "plain",
                                              [LINE_MUST_BE_NAMED] = "must_be_named",
                                              [LINE_CANNOT_BE_EDITED] = "impossible",
                                              NULL};

/* clang-format off */
const Schema origin_schema = SCHEMA(Origin,
    TEXT_FIELD(Origin, file),
    NUMBER_FIELD(Origin, line),
    ENUM_FIELD(Origin, edit, line_edit_names));

static const Schema file_schema = SCHEMA(LibraryFile,
    TEXT_FIELD(LibraryFile, path),
    TEXT_FIELD(LibraryFile, target),
    ENUM_FIELD(LibraryFile, route, route_names),
    RECORD_FIELD(LibraryFile, origin, origin_schema),
    TEXT_FIELD(LibraryFile, version),
    TEXT_FIELD(LibraryFile, toolkit),
    TEXT_FIELD(LibraryFile, package),
    BOOL_FIELD(LibraryFile, is_stub),
    BOOL_FIELD(LibraryFile, is_damaged));

const Schema library_schema = SCHEMA(Library,
    TEXT_FIELD(Library, name),
    RECORDS_FIELD(Library, files, file_schema),
    RECORD_FIELD(Library, bundled, file_schema),
    TEXT_FIELD(Library, elsewhere),
    TEXT_FIELD(Library, needed_by),
    BOOL_FIELD(Library, is_optional),
    BOOL_FIELD(Library, is_assumed),
    BOOL_FIELD(Library, is_torchs));

const Schema loader_schema = SCHEMA(LoaderFacts,
    SEEN_FIELD(LoaderFacts, cache_read),
    RECORDS_FIELD(LoaderFacts, libraries, library_schema),
    TEXTS_FIELD(LoaderFacts, driver_packages),
    TEXTS_FIELD(LoaderFacts, needing_driver),
    TEXT_FIELD(LoaderFacts, smi),
    TEXT_FIELD(LoaderFacts, smi_package));
/* clang-format on */
