#include "tests/unit/troubles.h"

#include "tests/unit/facts_edit.h"
#include "tests/unit/sample.h"

/* Edits for facts_edit, between bars. A path that starts with a dot is below the distro's facts. */
static const char *const troubles[] = {
    "host.wslconfig.content=[wsl2]\nmemory=8 gb\nswap=2 gb\n",
    "host.wslconfig.content=[wsl2]\nwhat is this\nwarp=9\n",
    "host.wslconfig.content=[wsl2]\ngpuSupport=false\nmemory=64GB\n",
    "host.wslconfig.content=[wsl2]\nswapFile=D:\\my swap\\s.vhdx\n",
    "host.wslconfig.content=[wsl2]\nkernel=C:\\temp\\bz\n|host.machine.keys_naming_no_file.0=wsl2."
    "kernel",
    "host.wslconfig.content=\xEF\xBB\xBF[wsl2]\nmemory=4GB\n",
    "host.wslconfig.content=[wsl2]\nswapFile=C:\\\\pc\\\\ext4.vhdx\n|host.machine.swap.distro="
    "Ubuntu",
    "host.wslconfig.present=no|host.misnamed_configs.0.path=C:\\w.txt|host.misnamed_configs.0."
    "content=[wsl2]\nmemory=6GB\nswap=0\n",
    "host.wsl.is_inbox=1|.wsl_conf.content=[boot]\r\nsystemd=true\r\n",
    "host.wsl.system_disk_present=no|distros.0.contact.obstacle=wsl_error|distros.0.contact."
    "freshness=cached",
    "host.distros.0.disk_present=no|host.stray_disks.0=D:\\old "
    "one\\ext4.vhdx|distros.0.contact.freshness=cached",
    "host.distros.0.starts_as_root=yes",
    "host.nvml.driver_version=528.49|host.nvml.cuda_version=11.8|.gpu.cuda.cuda_version=11.8",
    "host_contact.freshness=cached|host_contact.obstacle=no_interop",
    ".platform=wsl1",
    ".kernel=4.19.128",
    ".wsl_conf.content=[wsl2]\nmemory=4GB\nswap=1GB\n",
    ".wsl_conf.content=\xEF\xBB\xBF[boot]\nsystemd=true\n",
    ".wsl_conf.content=[gpu]\nenabled=false\n[user]\ndefault=gone\n|.default_user_exists=no",
    ".gpu.device=no|.gpu.cuda.outcome=refused|.trials.kernels.0.outcome=refused",
    ".memory.oom_kills.0.process=cc1plus",
    ".swap.active.1.path=/swapfile|.swap.active.1.is_file=1|.swap.active.1.bytes=4294967296",
    ".swap.active.-.path=|host.machine.swap.present=yes|host.machine.swap.in_use=1|host.machine."
    "swap.path=D:\\s.vhdx",
    ".shell.shell=/bin/tcsh",
    ".shell.carriage_returns.0.variable=PATH|.shell.carriage_returns.0.origin.file=/home/me/"
    ".bashrc",
    ".loader.cache_read=yes|.loader.driver_packages.0=nvidia-driver-535",
    ".loader.cache_read=yes|.loader.libraries.0.name=libcuda.so.1|.loader.libraries.0.files.0.path="
    "/o/stubs/"
    "libcuda.so.1|.loader.libraries.0.files.0.is_stub=1|.loader.libraries.0.files.0.route=library_"
    "path|.loader.libraries.0.files.0.origin.file=/home/me/.zshrc",
    ".loader.libraries.0.files.0.route=cache|.loader.libraries.0.files.0.origin.file=/etc/a b.conf",
    ".toolkits.pointers.-.root=",
    ".toolkits.found.-.root=|.toolkits.pointers.-.root=",
    ".toolkits.pointers.1.variable=CUDA_HOME|.toolkits.pointers.1.value=/opt/none",
    ".toolkits.found.0.layout=conda|.python.environment.kind=conda|.toolkits.pointers.1.variable="
    "CUDA_HOME|.toolkits.pointers.1.value=/opt/none",
    ".toolkits.compiler.present=yes|.toolkits.compiler.path=/usr/bin/"
    "gcc|.toolkits.compiler.version=15.1",
    ".toolkits.source_with_old_key.file=/etc/apt/sources.list.d/cuda.list",
    ".docker.engine=docker",
    ".docker.engine=docker|.docker.has_toolkit=1|.docker.no_cgroups.file=/etc/c.toml",
    ".docker.engine=podman|.docker.has_toolkit=1|.docker.cdi_file=/etc/cdi/"
    "n.yaml|.docker.cdi_lacks=/usr/lib/wsl/drivers/nv",
    ".python.searched=1|.python.environment.root=/home/me/my "
    "env|.python.environment.kind=venv|.python.python=/home/me/my "
    "env/bin/python|.python.needs.0.package=ctranslate2 "
    "4.4|.python.needs.0.library.name=libcudnn.so.8",
    ".memory.use_read=yes",
    ".location.searched=1|.location.caches.0.owner=Ollama|.location.caches.0.folder=/mnt/d/my "
    "models",
    ".environments.searched=1|.environments.probed.0.is_of_folder=1|.environments.probed.0.python."
    "searched=1|.environments.probed.0.python.environment.root=/my project/.venv|.environments."
    "probed.0.python.torch.installed=yes|.environments.probed.0.python.torch.folder=/t|"
    ".environments.probed.0.python.torch.for_cuda=no",
    ".build.checkout.version=2.4.1|.build.checkout.folder=/"
    "src|.build.capacity.memory_bytes=4294967296",
};

static void add_trouble(Facts *facts, const char *trouble)
{
    StrList edits = str_split(trouble, "|");
    FOR_EACH (const char *, edit, edits)
        facts_edit(
            facts,
            str_format("%s%s", **edit == '.' ? "distros.0.facts" : "", str_until(*edit, "=")),
            str_behind(*edit, "="));
}

Facts troubled_pc(Chance *chance, int stray_edits)
{
    static const Sample *healthy;
    if (!healthy)
        healthy = healthy_pc();
    Facts facts = healthy->facts;
    for (size_t count = 1 + chance_below(chance, 4); count > 0; count--)
        add_trouble(&facts, troubles[chance_below(chance, COUNT_OF(troubles))]);
    return facts_by_chance(facts, stray_edits, chance,
                           STRLIST("0", "1", "1", "2", "3", "12.6", "/a b/c"));
}

Findings all_findings(const Facts *facts)
{
    Findings findings = checks_run(facts);
    Findings others = checks_run_only(facts, CHECK_TRIAL | CHECK_BUILD);
    FOR_EACH (const Finding, other, others)
        *LIST_ADD(findings) = *other;
    return findings;
}
