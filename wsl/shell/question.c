/* The scripts that a shell is given. answer.c has the form of what they print. */
#include "wsl/shell/trace.h"

#include "shared/os/files.h"

/* The same in sh, bash, zsh, fish and csh. */
#define TELL_VARIABLES "echo @MARK@:begin; /usr/bin/env -0; echo @MARK@:end"

/* The commands that may set a judged variable, load a file or replace the shell. Tools such as nvm
 * run thousands of others, which must pass quickly. */
#define OF_INTEREST                                                                                \
    "*PATH=*|*PATH+=*|*path=*|*path+=*|*LD_*|*CUDA_*|*XLA_*|*export\\ *|*exec\\ *|*.\\ "           \
    "*|*source\\ *"

/* For bash and zsh. __wc_step runs before each such command and before the next, and so sees what
 * it did. A function stands in for `exec` only while that names a program, since it cannot
 * redirect. */
static const char watch_script[] =
    "exec {__wc_out}>&1\n"
    "__wc_say() { builtin printf '%s\\0' \"$@\" >&$__wc_out; }\n"
    "__wc_tell() {\n"
    "  __wc_text=; [[ -z $__wc_due ]] || __wc_stack\n"
    "  __wc_say \"@MARK@:$1\" \"$2\" \"$3\" \"$__wc_text\"\n"
    "}\n"
    "__wc_exec() {\n"
    "  builtin unset -f exec\n"
    "  (( ${BASH_SUBSHELL:-0} + ${ZSH_SUBSHELL:-0} == 0 )) || builtin exec \"$@\"\n"
    "  [[ $1 == -* ]] || builtin type \"$1\" >/dev/null || builtin return 127\n"
    "  __wc_stack; __wc_say @MARK@:exec \"$__wc_text\" \"$#\" \"$@\"\n"
    "  { " TELL_VARIABLES "; } >&$__wc_out; builtin exec /bin/sh -c :\n"
    "}\n"
    "__wc_command= __wc_seen= __wc_armed= __wc_due=\n"
    "__wc_step() {\n"
    "@WATCHES@"
    "  case $1 in " OF_INTEREST ") __wc_due=%;; *) __wc_due=;; esac\n"
    "  __wc_command=\" $1\"\n"
    "  if [[ $__wc_seen != *\"|$2|\"* ]]; then\n"
    "    __wc_seen=\"$__wc_seen|$2|\"; __wc_say @MARK@:file \"$2\"\n"
    "  fi\n"
    "  if [[ $__wc_command == *' exec '[^0-9'<>{&']* ]]; then\n"
    "    __wc_armed=1; function exec { __wc_exec \"$@\"; }\n"
    "  elif [[ -n $__wc_armed ]]; then\n"
    "    __wc_armed=; builtin unset -f exec\n"
    "  fi\n"
    "}\n";

static const char watch_of_variable[] =
    "  if [[ $__wc_command == *[^A-Z_]@NAME@=* ]]; then __wc_tell set @NAME@ \"${@NAME@-}\"\n"
    "  elif [[ ${@NAME@-} != \"${__wc_@NAME@-}\" ]]; then __wc_tell became @NAME@ \"${@NAME@-}\"; "
    "fi\n"
    "  __wc_@NAME@=${@NAME@-}\n";

/* A trap needs no PS4, which bash as root would not take from the environment. Prompts such as
 * starship set a trap of their own, which must not replace it. */
static const char bash_script[] =
    "__wc_files=() __wc_lines=()\n"
    "__wc_stack() {\n"
    "  builtin local at; __wc_text=\n"
    "  for (( at = 1; at < ${#__wc_files[@]}; at++ )); do\n"
    "    __wc_text+=${__wc_files[at]}:${__wc_lines[at - 1]}$'\\n'\n"
    "  done\n"
    "}\n"
    "__wc_trap() {\n"
    "  [[ $BASH_SUBSHELL == 0 && ${FUNCNAME[1]-} != exec && ${FUNCNAME[1]-} != __wc_* ]] ||\n"
    "    builtin return 0\n"
    "  __wc_step \"$BASH_COMMAND\" \"${BASH_SOURCE[1]-}\"\n"
    "  __wc_files=(\"${BASH_SOURCE[@]}\") __wc_lines=(\"${BASH_LINENO[@]}\")\n"
    "}\n"
    "trap() { [[ ${!#} == DEBUG ]] || builtin trap \"$@\"; }\n"
    "set -T; builtin trap 'case $__wc_due$BASH_COMMAND in %*|" OF_INTEREST
    ") __wc_trap \"$_\";; esac' DEBUG\n";

static const char bash_login[] = "if [ -r /etc/profile ]; then . /etc/profile; fi\n"
                                 "if [ -r ~/.bash_profile ]; then . ~/.bash_profile\n"
                                 "elif [ -r ~/.bash_login ]; then . ~/.bash_login\n"
                                 "elif [ -r ~/.profile ]; then . ~/.profile; fi\n";

static const char bash_interactive[] = "if [ -r /etc/bash.bashrc ]; then . /etc/bash.bashrc; fi\n"
                                       "if [ -r ~/.bashrc ]; then . ~/.bashrc; fi\n";

/* zsh has read its global zshenv already, whatever the options. */
static const char zsh_script[] =
    "setopt rcs no_eval_lineno; __wc_frames=()\n"
    "__wc_stack() { __wc_text=${(F)__wc_frames}; }\n"
    "TRAPDEBUG() {\n"
    "  case $__wc_due${ZSH_DEBUG_CMD%%$'\\n'*} in %*|" OF_INTEREST ") ;; *) return 0;; esac\n"
    "  emulate -L zsh\n"
    "  [[ $ZSH_SUBSHELL == 0 && $funcstack[2] != (exec|__wc_*) ]] || return 0\n"
    "  __wc_step \"${ZSH_DEBUG_CMD%%$'\\n'*}\" \"${funcfiletrace[1]%:*}\"\n"
    "  __wc_frames=(\"${(@)funcfiletrace[1,-2]}\")\n"
    "}\n"
    "__wc_etc=/etc; [[ -d /etc/zsh ]] && __wc_etc=/etc/zsh\n";

static const char zsh_global_file[] =
    "if [[ -o globalrcs && -r $__wc_etc/@NAME@ ]]; then . $__wc_etc/@NAME@; fi\n";

static const char zsh_own_file[] =
    "if [[ -r ${ZDOTDIR:-$HOME}/.@NAME@ ]]; then . \"${ZDOTDIR:-$HOME}/.@NAME@\"; fi\n";

/* fish tells its stack only in words for people, hence the language, and only back to the event. So
 * its two functions that set variables note their caller. Its own config.fish loads conf.d. */
static const char fish_script[] =
    "function __wc_caller_of\n"
    "  set -lx LANGUAGE en\n"
    "  set -l stack (status stack-trace | string collect)\n"
    "  set -l line '[^\\n]*\\n\\s*called on line (\\d+) of file ([^\\n]*).*'\n"
    "  string replace -rf \"(?s).*?\\n$argv$line\" '$2:$1' -- $stack\n"
    "end\n"
    "function __wc_tell\n"
    "  set -l frames $__wc_outer (__wc_caller_of 'in event handler')\n"
    "  printf '%s\\0' @MARK@:set $argv \"$frames[1]\"\n"
    "end\n"
    "@WATCHES@"
    "for __wc_name in export fish_add_path\n"
    "  functions -q $__wc_name; and functions -c $__wc_name __wc_$__wc_name; or continue\n"
    "  function $__wc_name -V __wc_name\n"
    "    set -g __wc_outer (__wc_caller_of \"in function '$__wc_name'\")\n"
    "    __wc_$__wc_name $argv\n"
    "    set -g __wc_outer\n"
    "  end\n"
    "end\n"
    "set -e fish_function_path\n"
    "for __wc_folder in $__fish_data_dir $__fish_sysconf_dir $__fish_config_dir\n"
    "  if test -r $__wc_folder/config.fish; source $__wc_folder/config.fish; end\n"
    "end\n";

static const char fish_watch_of_variable[] =
    "printf '%s\\0' @MARK@:became @NAME@ \"$@NAME@\" ''\n"
    "function __wc_@NAME@ --on-variable @NAME@; __wc_tell @NAME@ \"$@NAME@\"; end\n";

ShellKind shell_kind(const char *program)
{
    /* As in zsh-5.9 and ksh93. */
    const char *name = str_until(path_name(program), "-.0123456789");
    if (str_eq(name, "bash"))
        return SHELL_BASH;
    if (str_eq(name, "zsh"))
        return SHELL_ZSH;
    if (str_eq(name, "fish"))
        return SHELL_FISH;
    if (str_ends(name, "csh"))
        return SHELL_CSH;
    return strlist_has(STRLIST("sh", "dash", "ash", "ksh", "mksh"), name) ? SHELL_POSIX
                                                                          : SHELL_UNKNOWN;
}

static const char *for_each_name(const char *text, StrList names)
{
    Buffer all = {0};
    FOR_EACH (const char *, name, names)
        buffer_add_text(&all, str_replace(text, "@NAME@", *name));
    return buffer_text(&all);
}

static const char *watching(const char *script, const char *watch)
{
    return str_replace(script, "@WATCHES@", for_each_name(watch, JUDGED_VARIABLES));
}

static StrList with_script(StrList words, const char *script, const char *mark)
{
    strlist_add(&words, "-c");
    strlist_add(&words, str_replace(script, "@MARK@", mark));
    return words;
}

static StrList as_in_terminal(StrList words, bool is_login)
{
    /* csh takes -l only as its sole option. */
    if (is_login && shell_kind(words.items[0]) != SHELL_CSH)
        strlist_add(&words, "-l");
    strlist_add(&words, "-i");
    return words;
}

StrList question_plain(const char *shell, bool is_login, const char *mark)
{
    return with_script(as_in_terminal(STRLIST(shell), is_login), TELL_VARIABLES, mark);
}

static const char *watched(const char *own_script, const char *loading)
{
    return str_format("%s%s%s{ " TELL_VARIABLES "; } >&$__wc_out",
                      watching(watch_script, watch_of_variable), own_script, loading);
}

static const char *zsh_loading(bool is_login)
{
    StrList names = is_login ? STRLIST("zprofile", "zshrc", "zlogin") : STRLIST("zshrc");
    return str_format("%s%s", for_each_name(zsh_own_file, STRLIST("zshenv")),
                      for_each_name(str_format("%s%s", zsh_global_file, zsh_own_file), names));
}

/* The watch must be there first, so the shell starts bare and is then given its usual files. */
StrList question_traced(const char *shell, bool is_login, const char *mark)
{
    switch (shell_kind(shell)) {
    case SHELL_BASH:
        return with_script(as_in_terminal(STRLIST(shell, "--noprofile", "--norc"), is_login),
                           watched(bash_script, is_login ? bash_login : bash_interactive), mark);
    case SHELL_ZSH:
        return with_script(as_in_terminal(STRLIST(shell, "--no-rcs"), is_login),
                           watched(zsh_script, zsh_loading(is_login)), mark);
    case SHELL_FISH:
        return with_script(
            as_in_terminal(STRLIST(shell, "--no-config"), is_login),
            str_format("%s" TELL_VARIABLES, watching(fish_script, fish_watch_of_variable)), mark);
    default:
        return question_plain(shell, is_login, mark);
    }
}

StrList question_of_files(const char *bash, StrList files, const char *mark)
{
    StrList words =
        with_script(STRLIST(bash, "--noprofile", "--norc"),
                    watched(bash_script, "for __wc_each; do . \"$__wc_each\"; done\n"), mark);
    strlist_add(&words, bash);
    strlist_extend(&words, files);
    return words;
}
