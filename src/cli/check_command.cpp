#include "base/format.h"
#include "base/strings.h"
#include "cli/checked_scripts.h"
#include "cli/commands.h"

namespace skep {
namespace {

std::string Explanation() {
  std::string text = "Warnings:\n";
  for (const auto& [name, help] : check::WarningKinds()) text += Format("  {:<20}{}\n", name, help);
  return text + R"(
A comment silences one for a statement, `-- skep:ignore full-scan`, or for a file,
`-- skep:ignore-file full-scan`.

The exit status is 1 if there is an error, and 2 if a file cannot be read.)";
}

check::WarningNames IgnoredWarnings(const std::vector<std::string>& lists,
                                    const CommandLine& line) {
  check::WarningNames names;
  for (const std::string& list : lists) {
    for (const std::string_view name : Split(list, ',')) {
      if (const std::string fault = check::FaultInWarningName(name); !fault.empty())
        line.FailOnUsage(fault);
      names.emplace(name);
    }
  }
  return names;
}

}  // namespace

int RunCheckCommand(CommandLine& line) {
  CheckedScripts scripts;
  std::string format = "text";
  std::vector<std::string> ignored;
  bool is_strict = false;
  CommandSyntax syntax = line.syntax();
  syntax.Operand("FILE", CommandSyntax::Optional, scripts.files,
                 "Scripts, in the order that they run; - or none for standard input");
  scripts.AddTo(syntax);
  syntax.Choice("--format", {"text", "json"}, format, "How to print what is found");
  syntax.Option("--ignore", "NAME,...", ignored, "Leave out these warnings");
  syntax.Flag("--strict", is_strict, "Fail on warnings too");
  syntax.Explain(Explanation());
  line.Parse();
  if (scripts.empty()) scripts.files = {"-"};

  check::ScriptChecker checker;
  checker.ignored = IgnoredWarnings(ignored, line);
  scripts.Check(checker, line);
  const std::vector<check::Diagnostic>& diagnostics = checker.diagnostics();
  if (format == "json") {
    line.console.Write(AsJson(diagnostics));
  } else if (!diagnostics.empty()) {
    for (const check::Diagnostic& diagnostic : diagnostics) line.console.Write(AsText(diagnostic));
    line.console.WriteLine(Summary(diagnostics));
  }
  return (is_strict ? diagnostics.size() : CountErrors(diagnostics)) > 0 ? 1 : 0;
}

}  // namespace skep
