#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "base/format.h"
#include "base/strings.h"

namespace skep {
namespace {

// Each use takes one value, so that the operands after it stay operands.
CLI::Option* Repeatable(CLI::Option* option) {
  return option->expected(1)->allow_extra_args(false)->take_all();
}

// CLI11 leaves the usage line without its label, among spare empty lines.
std::string HelpOf(const CLI::App& app) {
  std::string help = app.help();
  help.replace(help.find("\n\n\n"), 3, "\n\nUsage: ");
  for (size_t gap = 0; (gap = help.find("\n\n\n")) != std::string::npos;) help.erase(gap, 1);
  return help;
}

std::string GuessAtOption(const CLI::App& app) {
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const CLI::App* action : app.get_subcommands({})) known.push_back(action->get_name());
  for (const std::string& word : app.remaining()) {
    const std::string guess = DidYouMean(word.substr(0, word.find('=')), known);
    if (!guess.empty()) return "; " + guess;
  }
  return {};
}

}  // namespace

void CommandSyntax::Flag(const char* names, bool& is_given, const char* help) {
  app_->add_flag_callback(names, [&is_given] { is_given = true; }, help);
}

void CommandSyntax::Option(const char* names, const char* value, std::string& text,
                           const char* help) {
  app_->add_option(names, text, help)->option_text(value)->take_last();
}

void CommandSyntax::Option(const char* names, const char* value, std::vector<std::string>& texts,
                           const char* help) {
  const auto take = [&texts](const CLI::results_t& given) {
    texts = given;
    return true;
  };
  Repeatable(app_->add_option(names, take, help))->option_text(value);
}

void CommandSyntax::Option(const char* names, const char* value, int64_t& number,
                           const char* help) {
  app_->add_option(names, number, help)->option_text(value)->take_last();
}

void CommandSyntax::Pairs(const char* names, Properties& pairs, const char* help) {
  const auto take = [&pairs](const CLI::results_t& given) {
    for (const std::string& pair : given) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError(pair + " is not KEY=VALUE");
      pairs[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
    return true;
  };
  Repeatable(app_->add_option(names, take, help))->option_text("KEY=VALUE");
}

void CommandSyntax::Choice(const char* names, std::vector<std::string> choices, std::string& choice,
                           const char* help) {
  const std::string listed = Joined(choices, "|");
  const auto check = [choices = std::move(choices), listed](const std::string& given) {
    const bool is_known = std::ranges::find(choices, given) != choices.end();
    return is_known ? "" : Format("{} is not one of {}", Quoted(given), listed);
  };
  app_->add_option(names, choice, help)->option_text(listed)->take_last()->check(check);
}

void CommandSyntax::Operand(const char* name, Need need, std::string& text, const char* help) {
  app_->add_option(name, text, help)->option_text(" ")->required(need == Required);
}

void CommandSyntax::Operand(const char* name, Need need, std::vector<std::string>& texts,
                            const char* help) {
  app_->add_option(name, texts, help)->option_text(" ")->required(need == Required);
}

void CommandSyntax::EndOptionsAtFirstOperand() { app_->positionals_at_end(); }

CommandSyntax CommandSyntax::Action(const char* name, const char* help) {
  app_->require_subcommand(0, 1);
  return CommandSyntax(*app_->add_subcommand(name, help));
}

bool CommandSyntax::was_given() const { return app_->parsed(); }

void CommandSyntax::Explain(std::string_view text) { app_->footer(std::string(text)); }

CommandLine::CommandLine(std::string_view name, std::string_view summary, int argc, char** argv)
    : name_(Format("skep {}", name)), summary_(summary), argc_(argc), argv_(argv) {}

CommandLine::~CommandLine() = default;

CommandSyntax CommandLine::syntax() {
  if (app_ == nullptr) {
    app_ = std::make_unique<CLI::App>(Format("{}.", summary_), name_);
    app_->set_help_flag("-h,--help", "Print this text");
    app_->get_formatter()->enable_footer_formatting(false);
    app_->get_formatter()->column_width(34);
    app_->get_formatter()->long_option_alignment_ratio(0.2F);
  }
  return CommandSyntax(*app_);
}

void CommandLine::Parse() {
  syntax();
  try {
    app_->parse(argc_, argv_);
  } catch (const CLI::CallForHelp&) {
    console.WriteLine(Trim(HelpOf(*app_)));
    console.Flush();
    throw CommandExit{0};
  } catch (const CLI::ParseError& error) {
    std::string_view problem = error.what();
    if (problem.starts_with(name_ + ": ")) problem.remove_prefix(name_.size() + 2);
    FailOnUsage(Format("{}{}", problem, GuessAtOption(*app_)));
  }
}

void CommandLine::FailOnUsage(std::string_view problem) const {
  console.Report(Format("{0}: {1}\n  see {0} --help\n", name_, problem));
  throw CommandExit{kUsageStatus};
}

}  // namespace skep
