#include "session/catalog_lineage.h"

#include <set>

#include "base/format.h"
#include "base/strings.h"
#include "lineage/trace.h"
#include "session/context.h"
#include "session/ddl/table_shape.h"
#include "session/session_state.h"
#include "storage/warehouse.h"

namespace skep {
namespace {

using lineage::Graph;
using lineage::Vertex;

TablePtr FindByFullName(const std::string& name, SessionState& session) {
  const size_t dot = name.find('.');
  return session.warehouse().catalog().FindTable(name.substr(0, dot), name.substr(dot + 1));
}

// None if its query no longer makes sense.
std::optional<lineage::Feeds> FeedsOfView(const Table& view, SessionState& session) {
  const ast::Select select{
      .items = {{std::make_shared<ast::Expr>(ast::Star{})}},
      .from = std::make_shared<ast::Source>(ast::TableSource{{view.database, view.name}})};
  Context context(session, [](const std::string&) {});
  try {
    const AnalyzedQuery query = AnalyzeQuery({.body = select}, context.analyzer());
    // The view itself is the last, and is the one to see through.
    const std::span<const NamedSource> sources = context.named_sources();
    return lineage::Trace(*query.plan, query.names, sources.first(sources.size() - 1)).feeds;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::set<std::string> NamesIn(const Graph& graph) {
  std::set<std::string> names;
  for (const auto& [target, feeds] : graph) {
    names.insert(target);
    for (const auto& entry : feeds) names.insert(entry.first);
  }
  std::erase_if(names, [](const std::string& name) { return !lineage::IsInCatalog(name); });
  return names;
}

// The name as it is, in the current database, or in the only database that has such a table.
std::vector<TablePtr> TablesCalled(const std::string& name, SessionState& session) {
  const bool is_qualified = name.find('.') != std::string::npos;
  if (TablePtr table =
          FindByFullName(is_qualified ? name : session.database + "." + name, session)) {
    return {table};
  }
  std::vector<TablePtr> tables;
  const Catalog& catalog = session.warehouse().catalog();
  for (const std::string& database : catalog.DatabaseNames()) {
    if (TablePtr table = catalog.FindTable(database, name)) tables.push_back(table);
  }
  if (tables.size() < 2) return tables;
  throw Error(ErrorCode::UnknownTable, "several databases have a table " + Quoted(name), {},
              Format("write {} or {}", tables[0]->FullName(), tables[1]->FullName()));
}

std::vector<Vertex> WholeTable(const Table& table, bool by_column) {
  if (!by_column) return {{table.FullName()}};
  std::vector<Vertex> vertices;
  for (const Field& column : AllColumns(table)) vertices.push_back({table.FullName(), column.name});
  return vertices;
}

}  // namespace

void AddViews(Graph& graph, Views views, SessionState& session) {
  std::set<std::string> seen = NamesIn(graph);
  if (views == Views::All) {
    for (const TablePtr& table : session.warehouse().catalog().PermanentTables()) {
      if (table->kind == TableKind::View) seen.insert(table->FullName());
    }
  }
  for (std::vector<std::string> pending(seen.begin(), seen.end()); !pending.empty();) {
    const TablePtr table = FindByFullName(pending.back(), session);
    pending.pop_back();
    const auto feeds =
        table && table->kind == TableKind::View ? FeedsOfView(*table, session) : std::nullopt;
    if (!feeds) continue;
    graph[table->FullName()] = *feeds;
    for (const auto& entry : *feeds) {
      if (seen.insert(entry.first).second) pending.push_back(entry.first);
    }
  }
}

std::vector<Vertex> FindVertices(const std::string& written, bool by_column, const Graph& graph,
                                 SessionState& session) {
  std::string name = Lower(written);
  std::erase(name, '`');
  // The longest start that names a table. A column's own name may hold a dot.
  for (size_t end = name.size(); end != std::string::npos && end > 0;
       end = name.rfind('.', end - 1)) {
    const std::vector<TablePtr> tables = TablesCalled(name.substr(0, end), session);
    if (tables.empty()) continue;
    if (end == name.size()) return WholeTable(*tables[0], by_column);
    const ast::Name column{name.substr(end + 1)};
    RequireColumn(AllColumns(*tables[0]), column);
    return {{tables[0]->FullName(), column.text}};
  }
  std::vector<std::string> known;
  for (const std::string& table : NamesIn(graph)) {
    known.push_back(table);
    known.push_back(table.substr(table.find('.') + 1));
  }
  std::string hint = DidYouMean(name, known);
  if (hint.empty()) hint = DidYouMean(name.substr(0, name.rfind('.')), known);
  throw Error(ErrorCode::UnknownTable, "there is no table, column or file " + Quoted(written), {},
              hint);
}

lineage::NodeKind KindOf(const std::string& name, SessionState& session) {
  using lineage::NodeKind;
  const TablePtr table = FindByFullName(name, session);
  if (!table) return NodeKind::Missing;
  if (table->temporary) return NodeKind::Temporary;
  return table->kind == TableKind::View ? NodeKind::View : NodeKind::Table;
}

}  // namespace skep
