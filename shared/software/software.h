/* The probes of a Python environment and its packages. They read files, and start no program. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/scan/scan.h"

/* What the user's programs start in. */
typedef struct {
    const ShellFacts *shell;
    StrList variables; /* The shell's, as Python's code sees them. */
    const char *search_path;
    Loader loader;
    const PythonFacts *python;
    const ToolkitFacts *toolkits;
    Packages conda; /* Of the Python environment. */
    Distributions distributions;
    Scan *scan;
} Surroundings;

/* Fills the facts that come from variables. */
void shell_facts_take(ShellFacts *shell, StrList variables);

/* `name` is the value of --env as a path of this side, or NULL. The shell's facts become those of a
 * terminal in which that environment is active. */
void choose_environment(DistroFacts *facts, const char *name, const char *search_path);

/* After that: its interpreter, its sites and the records in them. */
Surroundings probe_environment_records(DistroFacts *facts);

/* After the toolkits: what its packages would load. */
void probe_environment_packages(Surroundings *around, PythonFacts *python);

/* What one program or library would load, in the terminal that these facts are of. */
LoadedCode probe_binary(const DistroFacts *facts, const char *path);

/* Says of a file which package it comes from. */
void describe_library_file(Surroundings *around, LibraryFile *file);

/* For the files of this folder. */

Framework probe_framework(Surroundings *around, const GpuPackage *descriptor);
void probe_scanned_packages(Surroundings *around, PythonFacts *python);
RunTimeTools probe_run_time_tools(const Surroundings *around);
bool has_program(const Surroundings *around, const char *name);
Seen seen_on_path(const Surroundings *around, bool is_found);

/* Each side's probe/ provides the rest. */

Surroundings surroundings_of(const DistroFacts *facts);

/* Adds its toolkit, and what else this side knows of where it comes from. */
void describe_by_system(Surroundings *around, LibraryFile *file);

/* Adds what these need beyond that which their files name. */
void add_unnamed_needs(Surroundings *around, Libraries *libraries);

void probe_xla_files(const Surroundings *around, const GpuPackage *descriptor,
                     Framework *framework);

/* Gives their files the lines of start-up files that lead to them. That can take a shell's run. */
void find_lines_behind(const DistroFacts *facts, Libraries libraries);

/* Looks for a C compiler and for Python.h. */
void probe_c_tools(const Surroundings *around, RunTimeTools *tools);

/* Each side's whole probe of what follows the choice of facts->python.environment. */
void probe_in_environment(DistroFacts *facts, int timeout_seconds);
