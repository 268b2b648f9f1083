#pragma once

// ROW FORMAT and STORED AS.

#include <optional>

#include "base/settings.h"
#include "catalog/table.h"
#include "syntax/ast_query.h"

namespace skep {

// The format that the clauses describe; what they leave out comes from `fallback`.
StorageFormat ApplyFormatClauses(StorageFormat fallback, const std::optional<ast::RowFormat>& rows,
                                 const std::optional<ast::FileFormat>& files,
                                 const Settings& settings);

StorageFormat NamedFormat(std::string_view name, Span span, const Settings& settings);

// Refuses classes that are neither Hive's nor known to skep.
void CheckClasses(const StorageFormat& format);

}  // namespace skep
