#pragma once

// Unlike the JSON that Hive prints in results, this is valid, so that it reads back.

#include <string>
#include <vector>

#include "types/column_view.h"

namespace skep {

class StrictJson {
 public:
  // JSON has no form of its own for BINARY or UNIONTYPE, so the caller gives those one.
  using Foreign = void (*)(Cell cell, std::string& out);

  StrictJson(Foreign append_foreign, std::string& out)
      : append_foreign_(append_foreign), out_(out) {}

  void AppendValue(Cell cell);

  template <typename MemberAt>
  void AppendObject(const std::vector<Field>& fields, MemberAt member_at) {
    out_ += '{';
    for (size_t i = 0; i < fields.size(); ++i) {
      AppendKey(fields[i].name, i == 0);
      AppendValue(member_at(i));
    }
    out_ += '}';
  }

 private:
  void AppendQuoted(Cell cell);
  void AppendKey(std::string_view name, bool is_first);
  void AppendList(Cell cell);

  Foreign append_foreign_;
  std::string& out_;
  std::string text_;
};

}  // namespace skep
