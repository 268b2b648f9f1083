#include <algorithm>
#include <utility>

#include "cli/checked_scripts.h"
#include "cli/commands.h"
#include "lineage/store.h"
#include "session/catalog_lineage.h"
#include "storage/warehouse.h"

namespace skep {
namespace {

constexpr char kExplanation[] =
    R"(With scripts, it shows what they would do. Without, it shows what has run.

  skep lineage                             every table, and what it was made from
  skep lineage shop.orders --downstream    what a table feeds
  skep lineage shop.totals.amount          where a column comes from, and where it goes
  skep lineage daily.hql --format mermaid  a script, as a graph)";

struct LineageOptions {
  CheckedScripts scripts;
  std::string name;
  std::string format = "tree";
  bool upstream = false;
  bool downstream = false;
  bool columns = false;
  bool values_only = false;
  int64_t depth = INT64_MAX;
};

bool NamesScript(const std::string& word) {
  const std::optional<FileStatus> file = FindFile(word);
  return word == "-" || word.ends_with(".hql") || word.ends_with(".sql") ||
         word.find('/') != std::string::npos || (file && !file->is_folder);
}

LineageOptions ParseOptions(CommandLine& line) {
  LineageOptions options;
  std::vector<std::string> operands;
  CommandSyntax syntax = line.syntax();
  syntax.Operand("FILE|NAME", CommandSyntax::Optional, operands,
                 "Scripts, or - for standard input; and one table or table.column");
  syntax.Option("--of", "NAME", options.name, "That table or column, even if a file has its name");
  syntax.Flag("--upstream", options.upstream, "Only what it comes from");
  syntax.Flag("--downstream", options.downstream, "Only what it feeds");
  syntax.Option("--depth", "N", options.depth, "At most this many steps from it");
  syntax.Flag("--columns", options.columns, "Show columns, not tables");
  syntax.Flag("--values-only", options.values_only, "Leave out what only filters, joins or groups");
  syntax.Choice("--format", {"tree", "json", "mermaid"}, options.format, "How to print it");
  options.scripts.AddTo(syntax);
  syntax.Explain(kExplanation);
  line.Parse();

  for (const std::string& word : operands) {
    if (NamesScript(word)) {
      options.scripts.files.push_back(word);
    } else if (!std::exchange(options.name, word).empty()) {
      line.FailOnUsage("give one table or column at a time");
    }
  }
  if (options.depth < 1) line.FailOnUsage("--depth must be at least 1");
  if (options.name.empty() &&
      (options.upstream || options.downstream || options.depth != INT64_MAX)) {
    line.FailOnUsage("--upstream, --downstream and --depth need a table or column");
  }
  return options;
}

std::string Render(lineage::Graph graph, const LineageOptions& options, SessionState& session) {
  using namespace lineage;
  AddViews(graph, options.scripts.empty() ? Views::All : Views::Mentioned, session);
  Question question{.depth = static_cast<size_t>(options.depth)};
  if (!options.name.empty())
    question.starts = FindVertices(options.name, options.columns, graph, session);
  if (options.upstream || !options.downstream) question.directions.push_back(Direction::Upstream);
  if (options.downstream || !options.upstream) question.directions.push_back(Direction::Downstream);

  const bool by_column =
      options.columns || (!question.starts.empty() && !question.starts[0].column.empty());
  const Edges edges(graph, by_column ? Level::Columns : Level::Tables, options.values_only);
  const auto render = options.format == "tree"   ? AsTree
                      : options.format == "json" ? AsJson
                                                 : AsMermaid;
  return render(question, edges, [&](const std::string& name) { return KindOf(name, session); });
}

// A script that has run before finds its tables there, which changes nothing about its lineage.
bool ReportErrors(const check::ScriptChecker& checker, const Console& console) {
  bool has_errors = false;
  for (const check::Diagnostic& diagnostic : checker.diagnostics()) {
    if (diagnostic.finding.name == check::kAlreadyExists) continue;
    console.Report(AsText(diagnostic));
    has_errors = true;
  }
  if (has_errors) console.Warn("the statements with errors are left out of the lineage");
  return has_errors;
}

}  // namespace

int RunLineageCommand(CommandLine& line) {
  const LineageOptions options = ParseOptions(line);
  lineage::Store traced;
  check::ScriptChecker checker(&traced);
  bool has_errors = false;
  std::string output;
  options.scripts.Check(checker, line, [&] {
    has_errors = ReportErrors(checker, line.console);
    SessionState& session = checker.session();
    output =
        Render(options.scripts.empty() ? lineage::Store::Read(session.warehouse().state_folder())
                                       : traced.All(),
               options, session);
  });
  if (output.empty()) line.console.Inform("No table is made from anything else.");
  line.console.Write(output);
  return has_errors ? 1 : 0;
}

}  // namespace skep
