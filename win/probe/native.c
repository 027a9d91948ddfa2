/* CUDA for Windows itself, with what goes with it. */
#include "win/probe/probes.h"

#include "shared/base/json.h"
#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/facts/known_packages.h"
#include "shared/os/files.h"
#include "shared/os/os.h"
#include "shared/os/variables.h"
#include "shared/probe/packages.h"
#include "shared/probe/toolkit_files.h"
#include "win/os/new_terminal.h"
#include "win/os/win32.h"
#include "win/probe/own_toolkits.h"

#include <cpuid.h>

static const char *program_files(void)
{
    return str_or(os_variable("ProgramW6432"), "C:\\Program Files");
}

static const char *find_on_path(StrList folders, const char *name)
{
    /* WindowsApps holds a python.exe that only opens the Store. */
    FOR_EACH (const char *, folder, folders)
        if (!str_contains(*folder, "WindowsApps") && file_exists(path_join(*folder, name)))
            return path_join(*folder, name);
    return NULL;
}

static void consider_toolkit(NativeFacts *native, const char *root, bool is_own)
{
    bool has_nvcc = !str_empty(root) && file_exists(path_join(root, "bin\\nvcc.exe"));
    if (!has_nvcc && !(is_own && *toolkit_version(root)))
        return;
    FOR_EACH (const NativeToolkit, known, native->toolkits)
        if (str_eq_nocase(path_join(known->root, ""), path_join(root, "")))
            return;
    CompilerLimits limits = toolkit_compiler_limits(root);
    const char *by_name = str_after(path_name(root), "v");
    NativeToolkit *toolkit = LIST_ADD(native->toolkits);
    *toolkit = (NativeToolkit){
        .root = root,
        .version = str_or(toolkit_version(root), version_is_valid(by_name) ? by_name : ""),
        .lacks_nvcc = !has_nvcc,
        .oldest_msvc = limits.oldest_msvc,
        .newest_msvc = limits.newest_msvc};
    cudnn_header(root, &toolkit->cudnn_header_version);
}

static StrList children_of(const char *folder)
{
    StrList children = folder_names(folder);
    FOR_EACH (const char *, child, children)
        *child = path_join(folder, *child);
    return children;
}

static bool is_cudnn_dll(const char *path)
{
    return str_starts(path_name(path), "cudnn64_") && str_ends(path, ".dll");
}

/* Listing every folder of PATH would be slow, so these names and the usual ones are tried in turn.
 */
static void find_runtime_dlls(NativeFacts *native, StrList folders, StrList names)
{
    FOR_ROWS (CudnnMajor, cudnn, cudnn_majors)
        strlist_add(&names, str_format("cudnn64_%s.dll", cudnn->major));
    if (native->tensorflow.for_cuda == SEEN_YES && native->tensorflow.cuda) {
        strlist_add(&names, windows_runtime_dll(native->tensorflow.cuda));
        if (!str_empty(native->tensorflow.cudnn))
            strlist_add_once(&names, str_format("cudnn64_%s.dll", native->tensorflow.cudnn));
    }
    FOR_EACH (const char *, name, names) {
        const char *dll = find_on_path(folders, *name);
        if (dll)
            strlist_add(&native->runtime_dlls, dll);
    }
}

/* cuDNN's installer uses CUDNN\v9.x\bin\12.x, and leaves PATH alone. */
static void find_cudnn_below(NativeFacts *native, const char *folder, int depth)
{
    StrList children = children_of(folder);
    FOR_EACH (const char *, child, children) {
        if (is_cudnn_dll(*child))
            strlist_add(&native->cudnn_dlls, *child);
        else if (depth > 0 && folder_exists(*child))
            find_cudnn_below(native, *child, depth - 1);
    }
}

static StrList visual_studio_folders(void)
{
    const char *older = str_or(os_variable("ProgramFiles(x86)"), "C:\\Program Files (x86)");
    StrList years = children_of(path_join(older, "Microsoft Visual Studio"));
    strlist_extend(&years, children_of(path_join(program_files(), "Microsoft Visual Studio")));
    StrList folders = {0};
    FOR_EACH (const char *, year, years)
        if (version_is_valid(path_name(*year)))
            strlist_extend(&folders, children_of(*year));
    /* The installer's own records also know of other drives. */
    StrList instances = children_of(path_join(str_or(os_variable("ProgramData"), "C:\\ProgramData"),
                                              "Microsoft\\VisualStudio\\Packages\\_Instances"));
    FOR_EACH (const char *, instance, instances) {
        const char *text = file_text(path_join(*instance, "state.json"));
        json_t *state = NULL;
        const char *folder = text && !json_parse_object(bytes_of(text), &state)
                                 ? json_string_value(json_object_get(state, "installationPath"))
                                 : NULL;
        if (folder && !strlist_has_nocase(folders, folder))
            strlist_add(&folders, folder);
    }
    strlist_add(&folders, path_join(older, "Microsoft Visual Studio 14.0"));
    return folders;
}

static void find_compilers(NativeFacts *native)
{
    StrList folders = visual_studio_folders();
    FOR_EACH (const char *, folder, folders) {
        StrList toolsets = folder_names(path_join(*folder, "VC\\Tools\\MSVC"));
        /* Visual Studio 2015 has the first toolset, and no folder for it. */
        if (file_exists(path_join(*folder, "VC\\bin\\cl.exe")))
            strlist_add(&toolsets, MSVC_TOOLSET_MAJOR);
        FOR_EACH (const char *, toolset, toolsets)
            if (version_is_of(*toolset, MSVC_TOOLSET_MAJOR) && version_part(*toolset, 1) < 100)
                *LIST_ADD(native->compilers) =
                    (VisualStudio){*folder, MSVC_OF_FIRST_TOOLSET + version_part(*toolset, 1),
                                   path_join(path_join(*folder, "VC/Tools/MSVC"), *toolset)};
    }
}

bool is_windows_environment(const char *folder)
{
    return !str_empty(folder) && file_exists(path_join(folder, "Lib\\site-packages")) &&
           first_existing(folder, STRLIST("Scripts\\python.exe", "python.exe"));
}

static void read_python(NativeFacts *native, const char *environment, StrList folders)
{
    const char *python = environment ? NULL : find_on_path(folders, "python.exe");
    const char *root = python ? path_parent(python) : environment;
    if (python && str_eq_nocase(path_name(root), "Scripts"))
        root = path_parent(root);
    if (!root)
        return;
    const char *site = path_join(root, "Lib\\site-packages");
    Packages packages = {0};
    site_read(site, (Packages){0}, &packages, &(StrList){0});
    FOR_EACH (const Package, package, packages)
        native->has_gpu_packages |=
            descriptor_of_package(package->name) || known_package_of(package->name);
    native->python_root = root;
    native->tensorflow = framework_read(descriptor_named("tensorflow"), STRLIST(site), packages);
}

static void read_processor(NativeFacts *native)
{
    unsigned registers[4] = {0};
    if (__get_cpuid(1, &registers[0], &registers[1], &registers[2], &registers[3]))
        native->avx = seen_if(registers[2] & bit_AVX);
    native->avx2 = seen_if(
        __get_cpuid_count(7, 0, &registers[0], &registers[1], &registers[2], &registers[3]) &&
        (registers[1] & bit_AVX2));
}

static NativeFacts find_toolkits(StrList folders, const char *cuda_path, StrList own)
{
    NativeFacts native = {
        .searched = true, .cuda_path = cuda_path, .nvcc = find_on_path(folders, "nvcc.exe")};
    consider_toolkit(&native, native.nvcc ? path_parent(path_parent(native.nvcc)) : NULL, false);
    consider_toolkit(&native, cuda_path, strlist_has_nocase(own, str_or(cuda_path, "")));
    StrList usual = children_of(path_join(program_files(), "NVIDIA GPU Computing Toolkit\\CUDA"));
    for (size_t i = own.count; i-- > 0;)
        consider_toolkit(&native, own.items[i], true);
    for (size_t i = usual.count; i-- > 0;)
        consider_toolkit(&native, usual.items[i], false);
    return native;
}

static void find_companions(NativeFacts *native, StrList folders, StrList dlls)
{
    find_runtime_dlls(native, folders, dlls);
    find_cudnn_below(native, path_join(program_files(), "NVIDIA\\CUDNN"), 4);
    FOR_EACH (const NativeToolkit, toolkit, native->toolkits) {
        find_cudnn_below(native, path_join(toolkit->root, "bin"), 0);
        find_cudnn_below(native, path_join(toolkit->root, "bin/x64"), 0);
    }
    find_compilers(native);
    read_processor(native);
}

NativeFacts probe_native(const char *environment)
{
    StrList folders = local_path_folders(os_variable("PATH"));
    NativeFacts native = find_toolkits(folders, os_variable("CUDA_PATH"), (StrList){0});
    read_python(&native, environment, folders);
    if (environment)
        strlist_add(&folders, path_join(environment, "Library\\bin"));
    if (native.toolkits.count > 0)
        find_companions(&native, folders, (StrList){0});
    return native;
}

const char *cudnn_root_of(const char *dll)
{
    const char *folder = path_parent(dll);
    return path_parent(str_eq_nocase(path_name(folder), "x64") ? path_parent(folder) : folder);
}

NativeFacts probe_native_in_full(StrList variables)
{
    StrList folders = local_path_folders(variable_in(variables, "PATH"));
    StrList own = own_toolkit_folders();
    NativeFacts native = find_toolkits(folders, variable_in(variables, "CUDA_PATH"), own);
    StrList dlls = STRLIST(ZLIB_OF_CUDNN);
    NativeToolkit *used = native.toolkits.items;
    if (used && *used->version) {
        const char *runtime = windows_runtime_dll(used->version);
        used->has_runtime = first_existing(
            used->root, STRLIST(path_join("bin/x64", runtime), path_join("bin", runtime)));
        used->lost_programs = own_toolkit_lost_programs(used->root);
        strlist_add(&dlls, runtime);
    }
    strlist_add(&folders, path_parent(system_path("x")));
    find_companions(&native, folders, dlls);
    FOR_EACH (const char *, root, own)
        if (!*toolkit_version(*root))
            find_cudnn_below(&native, path_join(*root, "bin"), 1);
    FOR_EACH (const char *, dll, native.runtime_dlls) {
        const char *version = NULL;
        if (is_cudnn_dll(*dll) && cudnn_header(cudnn_root_of(*dll), &version) &&
            version_is_of(version, cudnn_major_of(path_name(*dll))))
            native.cudnn_version = version;
    }
    native.cuda_path_is_gone = !str_empty(native.cuda_path) && path_is_absolute(native.cuda_path) &&
                               !folder_exists(native.cuda_path);
    native.new_cuda_path = variable_in(variables_of_new_terminal(), "CUDA_PATH");
    return native;
}
