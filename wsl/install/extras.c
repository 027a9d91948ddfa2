/* The parts of a toolkit's install that only Linux has. */
#include "shared/install/own_side.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/data/milestones.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/tools/tools.h"
#include "shared/tree/tree.h"
#include "wsl/install/mend_headers.h"
#include "wsl/install/nccl.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/tree/links.h"

#include <unistd.h>

static bool needs_links(const ToolkitInstall *install)
{
    return install->base && !record_exists(install->prefix);
}

static bool is_runfile(const Archive *archive)
{
    return str_eq(archive->name, RUNFILE_PART);
}

static const char *mending_line(const ToolkitInstall *install)
{
    const char *glibc = install->request->distro->toolkits.glibc;
    if (install->brings_compiler)
        return mending_foreseen(install->cuda, glibc);
    return mending_needed(needs_links(install) ? install->base->root : install->prefix, glibc);
}

static void plan_parts(const ToolkitInstall *install, Step *step)
{
    if (needs_links(install)) {
        strlist_add(&step->keys, str_format(LINKS_PART "=%s", install->cuda));
        strlist_add(&step->description,
                    str_format(TR("Links to CUDA %s in %s, which stays as it is."), install->cuda,
                               install->base->root));
    }
    FOR_EACH (const Archive, archive, install->archives)
        if (is_runfile(archive) && geteuid() == 0)
            step->lasting =
                TR("the file that NVIDIA's runfile, run as root, writes to /etc/ld.so.conf.d.");
}

/* Has NVIDIA's runfile install the toolkit alone into the part's folder. */
static Error runfile_install(const Archive *runfile, const char *part)
{
    const char *work = path_parent(path_parent(part));
    StrList argv = STRLIST("sh", runfile->file, "--silent", "--toolkit", "--override",
                           str_format("--toolkitpath=%s", part), str_format("--tmpdir=%s", work));
    /* Else some libraries would go to /usr. */
    if (version_compare(runfile->version, FIRST_CUDA_WITH_OWN_CUBLAS) >= 0)
        strlist_extend(&argv, STRLIST(str_format("--defaultroot=%s", part), "--no-man-page"));
    const char *default_before = os_link_target(DEFAULT_TOOLKIT);
    Error error = run_tool(argv, (StrList){0});
    /* As root it also makes itself the default, under a name that is about to go. */
    if (str_starts(os_link_target(DEFAULT_TOOLKIT), part) && unlink(DEFAULT_TOOLKIT) == 0 &&
        default_before && symlink(default_before, DEFAULT_TOOLKIT) != 0)
        return str_format(
            TR("The runfile has changed the link " DEFAULT_TOOLKIT ", which led to %s."),
            default_before);
    return error
               ? str_format(TR("%s Its log is /tmp/cuda-installer.log or /tmp/cuda_install_*.log."),
                            error)
               : NULL;
}

static Error make_parts(const ToolkitInstall *install, const Step *step)
{
    Error error = NULL;
    if (needs_links(install))
        error = tree_link_part(install->base->root, path_join(step->source, LINKS_PART));
    const char *part = path_join(step->source, RUNFILE_PART);
    FOR_EACH (const Archive, archive, install->archives)
        if (!error && is_runfile(archive) && !(error = runfile_install(archive, part)))
            error = own_file_check(archive, part);
    return error;
}

/* The distro's disk is a file that grows, and df does not show the drive under it filling. */
static Error describe_drive(const Facts *facts, long long needed, Step *step)
{
    const Registration *distro =
        registration_find(facts->host.distros, facts->distros.items[0].name);
    if (!distro || facts->host_contact.freshness != FACTS_LIVE ||
        mounts_on_drive(mounts_now(), step->path))
        return NULL;
    strlist_add(&step->description,
                str_format(TR("The distro's disk grows on %s, where %s is free."),
                           distro->volume.name, free_space_text(&distro->volume)));
    return lack_of_room(&distro->volume, distro->volume.name, needed + NEARLY_FULL_BYTES,
                        TR("A full drive can damage the distro."));
}

const LinuxExtras *const side_linux_extras =
    &(const LinuxExtras){nccl_resolve, nccl_unpack_wheel, mending_line,  plan_parts,
                         make_parts,   mend_headers,      describe_drive};
