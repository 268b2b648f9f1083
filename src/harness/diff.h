#pragma once

#include <span>
#include <string>
#include <vector>

namespace skep::harness {

// Cells as they are to be shown, which is also how they are compared.
using SpeltRow = std::vector<std::string>;

enum class Order { Matters, Free };

// Empty if the rows are the same. Otherwise an aligned table of those that differ and their
// neighbours, under `names` if there are any.
std::string Diff(const SpeltRow& names, std::vector<SpeltRow> expected,
                 std::vector<SpeltRow> actual, Order order);

}  // namespace skep::harness
