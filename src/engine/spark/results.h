#pragma once

// The protocol would bring most values as Spark prints them. So they travel in forms that lose
// nothing, and skep prints them as it does its own.

#include "engine/spark/sql.h"
#include "formats/row_sink.h"
#include "hs2/rows.h"

namespace skep::spark {

// The query that gives these rows in those forms.
Sql SelectResults(const Sql& rows, const Schema& columns);

// Adds some rows of its result to a sink.
void DeliverResults(const hs2::ResultRows& rows, const Schema& columns, RowSink& sink,
                    RowSink::Lane& lane);

}  // namespace skep::spark
