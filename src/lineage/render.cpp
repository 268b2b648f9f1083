#include "lineage/render.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/format.h"
#include "base/strings.h"
#include "types/json_string.h"
#include "types/terminal_text.h"

namespace skep::lineage {
namespace {

struct Node {
  std::string name;
  NodeKind kind = NodeKind::Table;
  std::set<std::string> columns;

  std::string_view KindName() const {
    constexpr std::string_view kNames[] = {"table",   "view",  "temporary", "missing",
                                           "dropped", "files", "external"};
    return kNames[static_cast<size_t>(kind)];
  }
};

Node NodeNamed(const std::string& name, const KindLookup& look_up) {
  constexpr std::string_view kOwnFiles = "hdfs://localhost";
  if (IsInCatalog(name)) return {name, look_up(name)};
  if (name.starts_with(kDroppedPrefix))
    return {name.substr(kDroppedPrefix.size()), NodeKind::Dropped};
  if (name.starts_with(kOwnFiles)) return {name.substr(kOwnFiles.size()), NodeKind::Files};
  return {name, name.starts_with("file:") ? NodeKind::Files : NodeKind::External};
}

// By their names in the graph.
std::map<std::string, Node> NodesOf(const Question& question, const std::vector<const Edge*>& edges,
                                    const KindLookup& look_up) {
  std::map<std::string, Node> nodes;
  const auto add = [&](const Vertex& vertex) {
    const auto [entry, is_new] = nodes.try_emplace(vertex.table);
    if (is_new) entry->second = NodeNamed(vertex.table, look_up);
    if (!vertex.column.empty()) entry->second.columns.insert(vertex.column);
  };
  std::ranges::for_each(question.starts, add);
  for (const Edge* edge : edges) {
    add(edge->from);
    add(edge->to);
  }
  return nodes;
}

class TreePrinter {
 public:
  TreePrinter(const Edges& edges, size_t depth, const KindLookup& look_up)
      : edges_(edges), depth_(std::min(depth, kDeepest)), look_up_(look_up) {}

  void Print(const std::vector<Vertex>& roots, Direction direction) {
    direction_ = direction;
    shown_.clear();
    for (const Vertex& root : roots) {
      out_ += Label(root, {}) + "\n";
      if (edges_.Next(root, direction).empty()) out_ += "└── (nothing)\n";
      shown_[root] = 0;
      PrintBranches(root, "");
    }
  }

  // Every target is under some root. Those that feed nothing else come first, and then the cycles.
  void PrintAll() {
    prints_all_ = true;
    std::set<Vertex> targets;
    std::set<Vertex> sources;
    for (const Edge& edge : edges_.all()) {
      targets.insert(edge.to);
      if (edge.from != edge.to && edges_.LeadsOn(edge)) sources.insert(edge.from);
    }
    std::vector<Vertex> roots(targets.begin(), targets.end());
    std::ranges::stable_partition(roots,
                                  [&](const Vertex& root) { return !sources.contains(root); });
    for (const Vertex& root : roots) {
      if (!shown_.emplace(root, 0).second) continue;
      out_ += Label(root, {}) + "\n";
      PrintBranches(root, "");
    }
  }

  std::string& out() { return out_; }

 private:
  static constexpr size_t kDeepest = 1000;

  std::string Label(const Vertex& vertex, std::vector<std::string> notes) {
    const auto [entry, is_new] = nodes_.try_emplace(vertex.table);
    if (is_new) entry->second = NodeNamed(vertex.table, look_up_);
    const Node& node = entry->second;
    if (edges_.level() == Level::Columns && vertex.column.empty() && node.kind != NodeKind::Files) {
      notes.insert(notes.begin(), "rows");
    }
    if (node.kind != NodeKind::Table) notes.emplace(notes.begin(), node.KindName());
    return Harmless(node.name + (vertex.column.empty() ? "" : "." + vertex.column) +
                    (notes.empty() ? "" : " (" + Joined(notes, ", ") + ")"));
  }

  std::vector<const Edge*> Branches(const Vertex& vertex) const {
    std::vector<const Edge*> next = edges_.Next(vertex, direction_);
    // What decides a table's rows is then a tree of its own, and not under each column.
    if (prints_all_) std::erase_if(next, [&](const Edge* edge) { return edge->to != vertex; });
    return next;
  }

  void PrintBranches(const Vertex& vertex, const std::string& indent) {
    path_.insert(vertex);
    const std::vector<const Edge*> next = Branches(vertex);
    for (const Edge* edge : next) {
      const Vertex& beyond = edge->Toward(direction_);
      std::vector<std::string> notes;
      if (edges_.level() == Level::Columns || !GivesValue(edge->role))
        notes.emplace_back(NameOf(edge->role));
      if (!edge->via.empty()) notes.push_back("via " + edge->via);
      const bool goes_on = edges_.LeadsOn(*edge) && GoesOn(beyond, notes);
      const bool is_last = edge == next.back();
      out_ += indent + (is_last ? "└── " : "├── ") + Label(beyond, std::move(notes)) + "\n";
      if (goes_on) PrintBranches(beyond, indent + (is_last ? "    " : "│   "));
    }
    path_.erase(vertex);
  }

  // Each vertex has its branches shown once, unless the limit of depth cut them short.
  bool GoesOn(const Vertex& vertex, std::vector<std::string>& notes) {
    if (Branches(vertex).empty()) return false;
    const auto shown = shown_.find(vertex);
    if (path_.contains(vertex)) {
      notes.emplace_back("cycle");
    } else if (shown != shown_.end() && (depth_ == kDeepest || shown->second <= path_.size())) {
      notes.emplace_back("see above");
    } else if (path_.size() >= depth_) {
      notes.emplace_back("and more");
    } else {
      shown_[vertex] = path_.size();
      return true;
    }
    return false;
  }

  const Edges& edges_;
  size_t depth_;
  const KindLookup& look_up_;
  bool prints_all_ = false;
  Direction direction_ = Direction::Upstream;
  std::map<std::string, Node> nodes_;
  std::map<Vertex, size_t> shown_;  // With the least depth at which it was.
  std::set<Vertex> path_;
  std::string out_;
};

std::string JsonOrNull(std::string_view text) {
  if (text.empty()) return "null";
  return JsonString(text);
}

std::string JsonList(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : "[\n  " + Joined(items, ",\n  ") + "\n]";
}

// Within quotes, Mermaid still reads HTML, Markdown, entities and its own directives.
std::string MermaidText(std::string_view text) {
  constexpr std::string_view kPlain = " ./_-(),=";
  std::string quoted = "\"";
  const std::string harmless = Harmless(text);
  for (size_t i = 0; i < harmless.size(); ++i) {
    const auto is_letter = [&](size_t at) {
      const auto c = static_cast<unsigned char>(at < harmless.size() ? harmless[at] : ' ');
      return std::isalnum(c) != 0 || c >= 0x80;
    };
    const char c = harmless[i];
    const bool is_emphasis = c == '_' && !(is_letter(i - 1) && is_letter(i + 1));
    const bool is_plain =
        is_letter(i) || (kPlain.find(c) != std::string_view::npos && !is_emphasis);
    quoted += is_plain ? std::string(1, c) : Format("#{};", static_cast<int>(c));
  }
  return quoted + "\"";
}

std::string MermaidShape(const Node& node) {
  switch (node.kind) {
    case NodeKind::Table:
      return "[" + MermaidText(node.name) + "]";
    case NodeKind::Files:
      return "[/" + MermaidText(node.name) + "/]";
    case NodeKind::External:
      return "[(" + MermaidText(node.name) + ")]";
    default:
      return "(" + MermaidText(Format("{} ({})", node.name, node.KindName())) + ")";
  }
}

}  // namespace

std::string AsTree(const Question& question, const Edges& edges, const KindLookup& look_up) {
  TreePrinter printer(edges, question.depth, look_up);
  if (question.starts.empty()) {
    printer.PrintAll();
    return printer.out();
  }
  for (const Direction direction : question.directions) {
    if (question.directions.size() > 1) {
      printer.out() += direction == Direction::Upstream ? "Upstream\n" : "\nDownstream\n";
    }
    printer.Print(question.starts, direction);
  }
  return printer.out();
}

std::string AsJson(const Question& question, const Edges& edges, const KindLookup& look_up) {
  const std::vector<const Edge*> answer = Answer(question, edges);
  const std::map<std::string, Node> nodes = NodesOf(question, answer, look_up);
  std::vector<std::string> node_items;
  for (const auto& [key, node] : nodes) {
    node_items.push_back(
        Format(R"({{"name": {}, "kind": "{}"}})", JsonString(node.name), node.KindName()));
  }
  std::vector<std::string> edge_items;
  for (const Edge* edge : answer) {
    const std::string columns =
        edges.level() == Level::Tables
            ? ""
            : Format(R"("from_column": {}, "to_column": {}, )", JsonOrNull(edge->from.column),
                     JsonOrNull(edge->to.column));
    edge_items.push_back(Format(R"({{"from": {}, "to": {}, {}"role": "{}", "via": {}}})",
                                JsonString(nodes.at(edge->from.table).name),
                                JsonString(nodes.at(edge->to.table).name), columns,
                                NameOf(edge->role), JsonOrNull(edge->via)));
  }
  return Format("{{\"nodes\": {}, \"edges\": {}}}\n", JsonList(node_items), JsonList(edge_items));
}

std::string AsMermaid(const Question& question, const Edges& edges, const KindLookup& look_up) {
  const std::vector<const Edge*> answer = Answer(question, edges);
  std::string out = "flowchart LR\n";
  std::map<Vertex, std::string> ids;
  const auto new_id = [&](const Vertex& vertex) {
    return ids[vertex] = Format("n{}", ids.size() + 1);
  };
  for (const auto& [key, node] : NodesOf(question, answer, look_up)) {
    if (node.columns.empty()) {
      out += Format("  {}{}\n", new_id({key}), MermaidShape(node));
      continue;
    }
    out += Format("  subgraph {}[{}]\n", new_id({key}), MermaidText(node.name));
    for (const std::string& column : node.columns) {
      out += Format("    {}[{}]\n", new_id({key, column}), MermaidText(column));
    }
    out += "  end\n";
  }
  for (const Edge* edge : answer) {
    std::vector<std::string> notes;
    if (!GivesValue(edge->role)) notes.emplace_back(NameOf(edge->role));
    if (!edge->via.empty()) notes.push_back("via " + edge->via);
    out +=
        Format("  {} {}{} {}\n", ids.at(edge->from), GivesValue(edge->role) ? "-->" : "-.->",
               notes.empty() ? "" : "|" + MermaidText(Joined(notes, ", ")) + "|", ids.at(edge->to));
  }
  return out;
}

}  // namespace skep::lineage
