// The scripts for bash, zsh and fish only ask skep what can come next. It knows the commands from
// their table, and each one's actions and options from its --help.

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/format.h"
#include "base/known_settings.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "storage/whole_file.h"

namespace skep {
namespace {

// Each script is followed by a loop over the programs, which it completes only if they are skep.
constexpr std::string_view kBash = R"sh(_skep() {
  local words=("${COMP_WORDS[@]:1:COMP_CWORD}")
  [[ ${1##*/} == skep ]] || words=("${1##*/}" "${words[@]}")
  mapfile -t COMPREPLY < <(skep completion --next -- "${words[@]}" | cut -f1)
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace; fi
}
complete -o default -F _skep skep
for _skep_name in PROGRAMS; do
  if [[ $(type -P "$_skep_name") -ef $(type -P skep) ]]; then
    complete -o default -F _skep "$_skep_name"
  fi
done
unset _skep_name
)sh";

constexpr std::string_view kZsh = R"sh(#compdef skep
_skep() {
  local -a typed choices
  typed=("${(@)words[2,CURRENT]}")
  [[ ${words[1]:t} == skep ]] || typed=("${words[1]:t}" "${typed[@]}")
  choices=(${(f)"$(skep completion --next -- "${typed[@]}")"})
  choices=(${choices/$'\t'/:})
  if (( ! $#choices )); then
    _files
  elif [[ ${choices[1]%%:*} == *= ]]; then
    _describe choice choices -S ''
  else
    _describe choice choices
  fi
}
compdef _skep skep
() {
  local name
  for name in PROGRAMS; do
    if [[ $commands[$name] -ef $commands[skep] ]]; then compdef _skep $name; fi
  done
}
if [[ $funcstack[1] == _skep ]]; then _skep "$@"; fi
)sh";

constexpr std::string_view kFish = R"sh(function __skep_next
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set words[1] (string replace -r '.*/' '' -- $words[1])
    test $words[1] = skep; and set -e words[1]
    skep completion --next -- $words "$current" | string match -e ''
end
for name in skep PROGRAMS
    set -l program (command -s $name)
    if test $name = skep; or command test "$program" -ef (command -s skep; or echo)
        complete -c $name -f -n '__skep_next >/dev/null' -a '(__skep_next)'
    end
end
)sh";

std::string WithPrograms(std::string_view script) {
  constexpr std::string_view kPlace = "PROGRAMS";
  std::vector<std::string> names;
  for (const Command& command : Commands()) {
    if (command.is_program) names.emplace_back(command.name);
  }
  return std::string(script).replace(script.find(kPlace), kPlace.size(), Joined(names, " "));
}

struct Choice {
  std::string word;
  std::string summary;
  std::string values;  // Of an option that takes one of a few: a|b|c.
};

// `command` holds only words from the table and from help texts.
std::string HelpOf(std::string_view command) {
  FILE* pipe = popen(Format("/proc/{}/exe {} --help 2>/dev/null", getpid(), command).c_str(), "re");
  if (pipe == nullptr) throw SystemError("run", "skep");
  std::string help = ReadToEnd(fileno(pipe), "skep's help");
  pclose(pipe);
  return help;
}

bool IsAction(std::string_view term) {
  return std::ranges::all_of(term, [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; });
}

// An entry is an indented term, and after a wider gap its summary. Hadoop's are in brackets.
void AddEntry(std::string_view line, std::vector<Choice>& choices) {
  if (line.starts_with("\t[-")) {
    choices.push_back({std::string(line.substr(2, line.find_first_of(" ]") - 2))});
  }
  const std::string_view entry = Trim(line);
  if (!line.starts_with("  ") || entry.empty()) return;
  const std::string_view term = entry.substr(0, entry.find("  "));
  const std::string summary(Trim(entry.substr(term.size())));
  if (!term.starts_with('-')) {
    if (IsAction(term) && !summary.empty()) choices.push_back({std::string(term), summary});
    return;
  }
  std::vector<std::string_view> words = Split(entry, ' ');
  const auto values = std::ranges::find_if(
      words, [](std::string_view word) { return word.find('|') != std::string_view::npos; });
  for (const std::string_view name : Split(term, ' ')) {
    if (!name.starts_with('-')) break;
    const size_t end = name.find_first_of(",=");
    const bool has_equals = end != std::string_view::npos && name[end] == '=';
    choices.push_back({std::string(name.substr(0, has_equals ? end + 1 : end)), summary,
                       values != words.end() ? std::string(*values) : ""});
  }
}

std::vector<Choice> ChoicesOf(std::string_view command) {
  const std::string help = HelpOf(command);
  std::vector<Choice> choices;
  for (const std::string_view line : Split(help, '\n')) AddEntry(line, choices);
  return choices;
}

std::vector<Choice> ChoicesAfter(std::span<const std::string> words, bool wants_option) {
  std::vector<Choice> choices;
  if ((words.empty() && !wants_option) || (words.size() == 1 && words[0] == "help")) {
    for (const Command& command : Commands()) {
      choices.push_back({std::string(command.name), std::string(command.summary)});
    }
    return choices;
  }
  if (!words.empty() && words.back() == "--hiveconf") {
    for (const KnownSetting& setting : KnownSettings())
      choices.push_back({Format("{}=", setting.key)});
    return choices;
  }
  const Command* command = words.empty() ? nullptr : FindCommand(words[0]);
  choices = ChoicesOf(command != nullptr ? command->name : "hive");
  if (command != nullptr && words.size() > 1 && !words[1].starts_with('-') &&
      std::ranges::count(choices, words[1], &Choice::word) > 0) {
    choices = ChoicesOf(Format("{} {}", command->name, words[1]));
  }
  const auto last = std::ranges::find(choices, words.empty() ? "" : words.back(), &Choice::word);
  if (last != choices.end() && !last->values.empty()) {
    std::vector<Choice> values;
    for (const std::string_view value : Split(last->values, '|'))
      values.push_back({std::string(value)});
    return values;
  }
  std::erase_if(choices, [&](const Choice& choice) {
    return choice.word.starts_with('-') ? !wants_option : words.size() > 1;
  });
  return choices;
}

// The last word is the one being typed. With no choices, the shell offers files.
void PrintChoices(std::span<const std::string> words, Console& console) {
  const std::string& typed = words.back();
  for (const Choice& choice : ChoicesAfter(words.first(words.size() - 1), typed.starts_with('-'))) {
    if (!choice.word.starts_with(typed)) continue;
    console.WriteLine(choice.summary.empty() ? choice.word : choice.word + "\t" + choice.summary);
  }
}

}  // namespace

int RunCompletionCommand(CommandLine& line) {
  const std::vector<std::string> words(line.argv() + 1, line.argv() + line.argc());
  if (words.size() > 2 && words[0] == "--next" && words[1] == "--") {
    PrintChoices(std::span(words).subspan(2), line.console);
    return 0;
  }
  CommandSyntax syntax = line.syntax();
  const std::pair<CommandSyntax, std::string_view> shells[] = {
      {syntax.Action("bash", "In ~/.bashrc: source <(skep completion bash)"), kBash},
      {syntax.Action("zsh", "In ~/.zshrc, after compinit: source <(skep completion zsh)"), kZsh},
      {syntax.Action("fish", "In config.fish: skep completion fish | source"), kFish},
  };
  line.Parse();
  for (const auto& [shell, script] : shells) {
    if (!shell.was_given()) continue;
    line.console.Write(WithPrograms(script));
    return 0;
  }
  line.FailOnUsage("name a shell: bash, zsh or fish");
}

}  // namespace skep
