#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace culprit::cli {
namespace {

constexpr std::string_view list_revisions = "git for-each-ref --format='%(refname:short)' 2>/dev/null";

bool takes_revisions(const Usage& command) {
  return !command.arguments.empty() && selected_by({"GOOD", "A", "REV*"}, command.arguments.front().name);
}

std::string zsh_option(const Usage::Option& option) {
  std::string help;
  for (const char c : option.help)
    help += (c == '[' || c == ']' || c == '\\' ? "\\" : "") + std::string(1, c);
  const auto* values = option.value == "DIR"                              ? "_files -/"
                       : option.value == "FILE" || option.value == "PATH" ? "_files"
                                                                          : " ";
  return shell_quote(option.value.empty()
                         ? fmt::format("{}[{}]", option.name, help)
                         : fmt::format("*{}=[{}]:{}:{}", option.name, help, option.value, values));
}

std::string names_of(const auto& items) {
  std::vector<std::string> names;
  for (const auto& item : items) names.push_back(item.name);
  return join(names, " ");
}

std::string bash_completion(const Usage& program) {
  std::string branches;
  for (const auto& command : program.commands) {
    const auto words = takes_revisions(command) ? fmt::format("$({})", list_revisions)
                                                : shell_quote(names_of(command.commands));
    branches += fmt::format("    {}) options={} words={} ;;\n", command.name,
                            shell_quote(names_of(command.options)), words);
  }
  return fmt::format(R"(_culprit() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} options=--version words={}
  ((COMP_CWORD == 1)) || case ${{COMP_WORDS[1]}} in
{}  esac
  [[ $word != -* ]] || words="--help $options"
  # Not compgen -W, which would expand what a branch's name holds.
  local candidate
  COMPREPLY=()
  for candidate in $words; do
    [[ $candidate != "$word"* ]] || COMPREPLY+=("$candidate")
  done
}}
complete -o default -F _culprit culprit
)",
                     shell_quote(names_of(program.commands)), branches);
}

std::string zsh_completion(const Usage& program) {
  std::string commands, branches;
  for (const auto& command : program.commands) {
    commands += "    " + shell_quote(command.name + ":" + command.help) + "\n";
    branches += fmt::format("  {}) _arguments", command.name);
    for (const auto& option : command.options) branches += " \\\n    " + zsh_option(option);
    const auto rest = takes_revisions(command)   ? fmt::format("{{compadd -- $({})}}", list_revisions)
                      : command.commands.empty() ? "_files"
                                                 : "(" + names_of(command.commands) + ")";
    branches += " \\\n    " + shell_quote("*:argument:" + rest) + " ;;\n";
  }
  return fmt::format(R"(#compdef culprit
if ((CURRENT == 2)); then
  local -a commands=(
{}  )
  _describe command commands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     commands, branches);
}

}  // namespace

void add_completion(const Command& program) {
  const auto command = program.subcommand("completion", "Print the completion script for a shell");
  const auto& shell = command.argument("SHELL", "bash or zsh");
  command.on_run([program, &shell] {
    if (shell != "bash" && shell != "zsh")
      throw Error("there is no completion for \"" + shell + "\"", "name bash or zsh");
    print(shell == "bash" ? bash_completion(program.usage()) : zsh_completion(program.usage()));
  });
}

}  // namespace culprit::cli
