#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace culprit::cli {
namespace {

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
.TP
0
\fBbisect\fR found a culprit for every change; \fBcompare\fR and \fBnightly\fR saw nothing newly slower.
.TP
1
\fBbisect\fR saw no change; \fBcompare\fR and \fBnightly\fR confirmed a regression.
.TP
2
An error.
.TP
3
Not sure: several suspects, or a change that could not be confirmed.
.SH FILES
.TP
\&./config.yaml
The config, unless \fB\-\-config\fR names another.
.TP
$XDG_STATE_HOME/culprit/
A folder for each repository, with its database, builds and logs.
.SH SEE ALSO
The manual in share/doc/culprit/docs, beside the folder that holds the program.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
  return escaped;
}

std::string entry(const Usage::Option& option) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.name), roff(option.value),
                     roff(option.help));
}

std::string section(const std::string& path, const Usage& command) {
  std::string title = path + " " + command.name, entries;
  const auto nested_path = title;
  for (const auto& argument : command.arguments) {
    title += " " + argument.name;
    entries += entry(argument);
  }
  for (const auto& option : command.options) entries += entry(option);
  auto text = fmt::format(".SS {}\n{}.\n{}", roff(title), roff(command.help), entries);
  for (const auto& nested : command.commands) text += section(nested_path, nested);
  return text;
}

std::string man_page(const Usage& program) {
  auto page = fmt::format(
      ".TH CULPRIT 1 \"\" \"culprit {}\"\n.SH NAME\nculprit \\- {}\n"
      ".SH SYNOPSIS\n\\fBculprit\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH COMMANDS\n",
      CULPRIT_VERSION, roff(program.help));
  for (const auto& command : program.commands) page += section(program.name, command);
  return page.append(closing_sections);
}

}  // namespace

void add_manual(const Command& program) {
  program.subcommand("manual", "Print the man page: culprit manual | man -l -").on_run([program] {
    print(man_page(program.usage()));
  });
}

}  // namespace culprit::cli
