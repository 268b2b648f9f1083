#pragma once

// What FROM reads, each kind in a file of its own.

#include "analyzer/expression.h"

namespace skep {

inline constexpr char kFileNameColumn[] = "input__file__name";
inline constexpr char kOffsetColumn[] = "block__offset__inside__file";

Relation PlanSource(const ast::Source& source, Analysis& analysis, const Clause* outer);

Type WithLowerCaseMembers(const Type& type);
// Only ORC and Parquet show the members of structs in the case that they were declared in.
Type ScannedType(const Table& table, const Type& declared);

TablePtr LookUpTable(const ast::TableName& name, const Analysis& analysis);
Relation PlanTable(const ast::TableSource& source, Analysis& analysis);
// Its columns are the data columns, the partition columns, and then the two virtual ones.
Relation ScanTable(const TablePtr& table, const std::string& alias, const Analysis& analysis,
                   std::optional<Sample> sample = {});
Relation SampleTable(const TablePtr& table, const std::string& alias,
                     const ast::TableSample& sample, Analysis& analysis);

Relation PlanJoins(const ast::JoinSource& joins, Analysis& analysis, const Clause* outer);
Relation PlanUniqueJoin(const ast::UniqueJoin& join, Analysis& analysis, const Clause* outer);

void AddLateralView(const ast::LateralView& view, Relation& input, Analysis& analysis,
                    const Clause* outer);
// Adds a table function's columns to a plan, and returns them.
Schema AddGenerate(PlanPtr& plan, Generate generate, const std::vector<ast::Name>& aliases,
                   const Analysis& analysis);

}  // namespace skep
