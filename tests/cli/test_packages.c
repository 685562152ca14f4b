/* .ci/packages on pretend systems: PATH holds nothing but the stand-ins made here. */
#include "tests/support/program.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static test_path tools;

static void add_tool(const char *name, const char *script)
{
    ds_text text = {0};
    ds_text_printf(&text, "#!/bin/sh\n%s\n", script);
    write_text_file(scratch_path("%s", name).text, ds_text_string(&text));
    ck_assert_int_eq(chmod(scratch_path("%s", name).text, 0700), 0);
    ds_text_free(&text);
}

/* htslib and Check are missing until `manager` is asked to install something. */
static void make_system(const char *manager, bool root)
{
    tools = scratch_path(".");
    add_tool("cc", "");
    add_tool("id", root ? "echo 0" : "echo 1000");
    add_tool("env", "shift; \"$@\"");
    add_tool("pkg-config", "case $2 in htslib | check) [ -e \"$PATH/installed\" ] ;; esac");
    add_tool(manager, "echo \"ran $*\" >&2; [ $1 != install ] || : >\"$PATH/installed\"");
}

static void enter_system(void)
{
    setenv("PATH", tools.text, 1);
    unsetenv("CC");
}

#define PACKAGES(...) RUN_WITH(((program_setup){".ci/packages", enter_system}), __VA_ARGS__)

TEST(root_installs_just_what_is_missing_and_only_once)
{
    make_system("apt-get", true);
    ASSERT_ENDS(PACKAGES("install", "build", "test"), 0,
                "ran install -y -qq --no-install-recommends libhts-dev check\n");
    const program_result again = ASSERT_ENDS(PACKAGES("install", "build", "test"), 0, "");
    ck_assert_str_eq(again.err, "");
}

TEST(a_user_with_sudo_is_told_what_is_installed)
{
    make_system("apt-get", false);
    add_tool("sudo", "[ $1 = -n ] || \"$@\"");
    ASSERT_ENDS(PACKAGES("install", "build"), 0, "sudo apt-get install -y libhts-dev\n");
}

TEST(a_user_without_the_right_gets_the_command)
{
    static const char command[] = "sudo apt-get update && sudo apt-get install libhts-dev\n";
    make_system("apt-get", false);
    ASSERT_ENDS(PACKAGES("install", "build"), 1, command);
    add_tool("sudo", "exit 1");
    ASSERT_ENDS(PACKAGES("install", "build"), 1, command);
    ck_assert_int_ne(access(scratch_path("installed").text, F_OK), 0);
}

TEST(checking_installs_nothing)
{
    make_system("apt-get", true);
    ASSERT_ENDS(PACKAGES("check", "build"), 1,
                "    apt-get update && apt-get install libhts-dev\n");
    ck_assert_int_ne(access(scratch_path("installed").text, F_OK), 0);
}

TEST(a_failed_installation_fails)
{
    make_system("apt-get", true);
    add_tool("apt-get", "exit 100");
    ASSERT_ENDS(PACKAGES("install", "build"), 1, "Still missing: htslib");
}

TEST(other_systems_get_their_own_command)
{
    static const char *const cases[][2] = {
        {"emerge", "PKG_CONFIG_PATH: htslib check\n"},
        {"pacman", "sudo pacman -S --needed check\nInstall these with their headers"},
        {"zypper", "sudo zypper install htslib-devel check-devel\n"},
        {"dnf", "sudo dnf install htslib-devel check-devel\n"},
    };
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        make_system(cases[i][0], false);
        ASSERT_ENDS(PACKAGES("install", "build", "test"), 1, cases[i][1]);
    }
}
