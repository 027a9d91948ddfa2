#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/data/milestones.h"
#include "shared/tensorflow_build/obstacle.h"

#define RELEASES "https://github.com/bazelbuild/bazel/releases/download"

static void advise_bazel(Finding *finding, const char *version)
{
    const char *folder = str_format("~/" OWN_BAZEL_FORMAT, version);
    advise(finding,
           TR("Put Bazel %s into your home, where wslcuda finds it; that needs no root. "
              "Bazelisk on PATH would do too."),
           version);
    advise_command(finding, IN_DISTRO, "mkdir -p %s", folder);
    if (version_compare(version, LIKELY_FIRST_BAZEL_AS_ONE_FILE) >= 0) {
        advise_command(finding, IN_DISTRO,
                       "curl -fL -o %s/bazel " RELEASES "/%s/bazel-%s-linux-x86_64", folder,
                       version, version);
        advise_command(finding, IN_DISTRO, "chmod +x %s/bazel", folder);
        return;
    }
    advise_command(finding, IN_DISTRO,
                   "curl -fL -o %s/install.sh " RELEASES "/%s/bazel-%s-installer-linux-x86_64.sh",
                   folder, version, version);
    advise_command(finding, IN_DISTRO, "bash %s/install.sh --prefix=\"$HOME/.local/bazel-%s\"",
                   folder, version);
}

static Status judge_version(const Checkout *checkout, const char *version, const char *needed)
{
    if (version_compare(version, needed) == 0)
        return STATUS_OK;
    /* ./configure itself stops outside these bounds. */
    if (!version_is_between(version, str_or(checkout->oldest_bazel, NULL),
                            str_or(checkout->newest_bazel, NULL)))
        return STATUS_FAIL;
    if (!str_empty(checkout->newest_bazel))
        return STATUS_OK;
    return version_part(version, 0) == version_part(needed, 0) ? STATUS_WARN : STATUS_FAIL;
}

void check_build_bazel(const Subject *subject, Finding *finding)
{
    const Checkout *checkout = &subject->distro->build.checkout;
    const Bazel *bazel = &subject->distro->build.bazel;
    const char *needed = choices_of(subject).bazel;
    Status status = STATUS_FAIL;
    if (!needed) {
        skip(finding, "%s", TR("The checkout does not say which Bazel it needs."));
        return;
    }
    if (bazel->is_bazelisk) {
        pass(finding, TR("Bazelisk (%s) fetches Bazel %s."), bazel->path, needed);
    } else if (str_empty(bazel->path)) {
        fail(finding, TR("TensorFlow %s needs Bazel %s, and there is no Bazel on PATH."),
             checkout->version, needed);
    } else if (!version_is_valid(bazel->version)) {
        fail(finding, TR("TensorFlow %s needs Bazel %s, and %s does not tell its version."),
             checkout->version, needed, bazel->path);
    } else if ((status = judge_version(checkout, bazel->version, needed)) == STATUS_OK) {
        pass(finding, TR("Bazel %s (%s) suits this checkout."), bazel->version, bazel->path);
    } else {
        obstacle(finding, status, TR("TensorFlow %s needs Bazel %s, and %s is %s."),
                 checkout->version, needed, bazel->path, bazel->version);
    }
    if (is_problem(finding->status))
        advise_bazel(finding, needed);
}
