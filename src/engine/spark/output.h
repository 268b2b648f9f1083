#pragma once

#include "engine/spark/job.h"
#include "engine/spark/sql.h"
#include "formats/table_sink.h"

namespace skep::spark {

// The step that writes the rows of a query as files.
Job::Step PlanOutput(const Sql& rows, const SparkQuery& query, Job& job);

// Moves what that step wrote into the request's folder, under Hive's names.
std::vector<WrittenPartition> CollectOutput(const Job::Step& step, const WriteRequest& request);

}  // namespace skep::spark
