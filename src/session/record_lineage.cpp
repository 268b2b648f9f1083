#include "session/record_lineage.h"

#include <algorithm>

#include "base/format.h"
#include "lineage/store.h"
#include "lineage/trace.h"
#include "session/ddl/locked_table.h"
#include "session/ddl/table_shape.h"
#include "session/rehearsal.h"
#include "session/session_state.h"

namespace skep {
namespace {

using lineage::Feeds;
using lineage::Role;
using lineage::Store;

void Record(Context& context, const std::function<void()>& record) {
  const Rehearsal* rehearsal = context.session().rehearsal;
  if (rehearsal != nullptr ? rehearsal->lineage == nullptr
                           : !context.settings().Flag("skep.lineage.record")) {
    return;
  }
  try {
    record();
  } catch (const std::exception& cause) {
    context.session().lineage.reset();
    context.notify()(Format("the statement is done, but {}/lineage.db could not record it: {}",
                            context.warehouse().state_folder(), cause.what()));
  }
}

// What temporary tables hold is the session's own business, and reaches the shared file only by way
// of the tables that they feed.
Store& StoreFor(bool temporary, Context& context) {
  SessionState& session = context.session();
  if (session.rehearsal != nullptr) return *session.rehearsal->lineage;
  std::unique_ptr<Store>& store = temporary ? session.temporary_lineage : session.lineage;
  if (store) return *store;
  store = temporary ? std::make_unique<Store>()
                    : std::make_unique<Store>(context.warehouse().state_folder());
  return *store;
}

// Does nothing where nothing has been recorded.
void Revise(const Table& table, Context& context, const std::function<void(Store&)>& revise) {
  Record(context, [&] {
    if (table.temporary || context.IsRehearsal() ||
        Store::Exists(context.warehouse().state_folder())) {
      revise(StoreFor(table.temporary, context));
    }
  });
}

Feeds FeedsOf(const Plan& rows, std::span<const std::string> names, Context& context) {
  lineage::Traced traced = lineage::Trace(rows, names, context.named_sources());
  if (context.IsRehearsal()) return std::move(traced.feeds);
  for (const std::string& source : traced.temporary_sources) {
    Bypass(traced.feeds, source, StoreFor(true, context).FeedsOf(source));
  }
  return std::move(traced.feeds);
}

Feeds FeedsOf(const Plan& rows, const Table& table, Context& context) {
  std::vector<std::string> names;
  for (const Field& column : table.storage.columns) names.push_back(column.name);
  for (const Field& key :
       std::span(table.partition_columns).last(rows.output.size() - names.size())) {
    names.push_back(key.name);
  }
  return FeedsOf(rows, names, context);
}

// The lineage of scripts shows all that they do, and so forgets nothing that they overwrite.
void Put(const Table& table, const Feeds& feeds, Replaces replaces, Context& context) {
  const std::string name = table.FullName();
  const bool replaces_all = replaces == Replaces::All && !feeds.contains(name) &&
                            (!context.IsRehearsal() || table.kind == TableKind::View);
  if (feeds.empty()) {
    if (replaces_all) Revise(table, context, [&](Store& store) { store.Replace(name, {}); });
    return;
  }
  Store& store = StoreFor(table.temporary, context);
  replaces_all ? store.Replace(name, feeds) : store.Add(name, feeds);
}

// Pairs the names that went with those that came, in order.
Properties RenamedColumns(const Table& before, const Table& after) {
  Properties names;
  auto next = after.storage.columns.begin();
  const auto end = after.storage.columns.end();
  for (const Field& column : before.storage.columns) {
    if (FindColumn(after.storage.columns, column.name)) continue;
    while (next != end && FindColumn(before.storage.columns, next->name)) ++next;
    names[column.name] = next != end ? next++->name : "";
  }
  return names;
}

// A daily job loads /logs/2024-05-01 into dt=2024-05-01. All its days are one source, /logs/{dt}.
std::string WithPlaceholders(std::string location, const Table& table,
                             const PartitionValues& partition) {
  constexpr size_t kShortestValue = 4;
  for (size_t i = 0; i < partition.size(); ++i) {
    const size_t found = location.rfind(partition[i]);
    if (partition[i].size() < kShortestValue || found == std::string::npos ||
        found < location.find('/')) {
      continue;
    }
    location.replace(found, partition[i].size(), "{" + table.partition_columns[i].name + "}");
  }
  return location;
}

}  // namespace

void RecordWrite(const Table& table, const Plan& rows, Replaces replaces, Context& context) {
  Record(context, [&] { Put(table, FeedsOf(rows, table, context), replaces, context); });
}

void RecordChange(const Table& table, const Plan& rows, Context& context) {
  Record(context, [&] {
    Feeds feeds = FeedsOf(rows, table, context);
    std::erase_if(feeds[table.FullName()].links, [](const lineage::Link& link) {
      return link.role == Role::Copy && link.from == link.to;
    });
    Put(table, feeds, Replaces::Part, context);
  });
}

void RecordDirectory(const std::string& location, const AnalyzedQuery& query, Context& context) {
  Record(context, [&] {
    StoreFor(false, context).Replace(location, FeedsOf(*query.plan, query.names, context));
  });
}

void RecordImport(const Table& table, const std::string& source, lineage::Feed feed,
                  Replaces replaces, Context& context) {
  Record(context, [&] { Put(table, {{source, std::move(feed)}}, replaces, context); });
}

void RecordLoad(const Table& table, std::string location, const PartitionValues& partition,
                bool overwrite, Context& context) {
  lineage::Feed feed;
  for (const Field& column : table.storage.columns) feed.links.insert({.to = column.name});
  for (const Field& key : std::span(table.partition_columns).subspan(partition.size())) {
    feed.links.insert({.to = key.name});
  }
  RecordImport(table, WithPlaceholders(std::move(location), table, partition), std::move(feed),
               Replaces{overwrite && table.partition_columns.empty()}, context);
}

void RecordAlteration(const ast::AlterTable& alter, const Table& before, const Table& after,
                      Context& context) {
  const std::string name = before.FullName();
  if (name != after.FullName()) {
    Revise(before, context, [&](Store& store) { store.Rename(name, after.FullName()); });
  } else if (const Properties names = RenamedColumns(before, after); !names.empty()) {
    Revise(before, context, [&](Store& store) { store.RenameColumns(name, names); });
  } else if (const auto* exchange = std::get_if<ast::alter::ExchangePartition>(&alter.action)) {
    lineage::Feed feed;
    for (const Field& column : AllColumns(after)) feed.links.insert({column.name, column.name});
    RecordImport(after, FullName(exchange->source, context), feed, Replaces::Part, context);
  }
}

void RecordDrop(const Table& table, Context& context) {
  Revise(table, context, [&](Store& store) { store.Drop(table.FullName()); });
}

}  // namespace skep
