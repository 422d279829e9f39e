#include "cli/completions.h"

#include <string.h>

#include "content/builtin.h"

static void print_words(const char *const *words, FILE *stream) {
    for (const char *const *word = words; *word; word++)
        fprintf(stream, word == words ? "%s" : " %s", *word);
}

static void print_commands(FILE *stream) {
    for (const Command *command = COMMANDS + 1; command->name; command++)
        fprintf(stream, command == COMMANDS + 1 ? "%s" : " %s", command->name);
}

static void print_scenes(FILE *stream) {
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        fprintf(stream, builtin == BUILTIN_SCENES ? "%s" : " %s", builtin->name);
}

/* Inside single quotes, in all three shells. */
static void print_quoted(const char *text, FILE *stream) {
    for (; *text; text++)
        fputs(*text == '\'' ? "'\\''" : (char[]){*text, 0}, stream);
}

static void print_bash(FILE *stream) {
    fputs(
        "_raytty() {\n    local word=${COMP_WORDS[COMP_CWORD]} words\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n    -o) return ;;\n",
        stream);
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        if (!spec->read)
            continue;
        fprintf(stream, "    %s) %s", spec->name, spec->choices ? "words='" : "return");
        if (spec->choices)
            print_words(spec->choices, stream);
        fputs(spec->choices ? "' ;;\n" : " ;;\n", stream);
    }
    fputs("    *) words='", stream);
    print_scenes(stream);
    fputs("'\n        [[ $COMP_CWORD == 1 ]] && words+=' ", stream);
    print_commands(stream);
    fputs("'\n        [[ $word == -* ]] && words='", stream);
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++)
        fprintf(stream, " %s", spec->name);
    fputs(
        "'\n        compopt -o filenames 2>/dev/null\n        mapfile -t COMPREPLY < <(compgen -f -W \"$words\" -- \"$word\")\n"
        "        return ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
        "complete -o default -F _raytty raytty\n",
        stream);
}

static void print_zsh(FILE *stream) {
    fputs("#compdef raytty\n_arguments \\\n    '-o[the output]:file:_files' \\\n", stream);
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        fprintf(stream, "    '%s%s[", spec->name, !spec->read ? "" : "=");
        print_quoted(spec->help, stream);
        fputs(!spec->read ? "]" : spec->read == read_path ? "]:file:_files" : "]:value:(", stream);
        if (spec->choices)
            print_words(spec->choices, stream);
        fputs(!spec->read || spec->read == read_path ? "' \\\n" : ")' \\\n", stream);
    }
    fputs("    '*: :{((CURRENT == 1)) && compadd ", stream);
    print_commands(stream);
    fputs("; compadd ", stream);
    print_scenes(stream);
    fputs("; _files}'\n", stream);
}

static void print_fish(FILE *stream) {
    fputs("complete -c raytty -s o -r\ncomplete -c raytty -n __fish_use_subcommand -a '", stream);
    print_commands(stream);
    fputs("'\ncomplete -c raytty -a '", stream);
    print_scenes(stream);
    fputs("'\n", stream);
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        fprintf(stream, "complete -c raytty -l %s%s -d '", spec->name + 2,
                !spec->read               ? ""
                : spec->read == read_path ? " -r"
                                          : " -x");
        print_quoted(spec->help, stream);
        if (spec->choices) {
            fputs("' -a '", stream);
            print_words(spec->choices, stream);
        }
        fputs("'\n", stream);
    }
}

void completions_print(Shell shell, FILE *stream) {
    (shell == SHELL_BASH ? print_bash : shell == SHELL_ZSH ? print_zsh : print_fish)(stream);
}
