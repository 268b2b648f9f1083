#include "harness/junit.h"

#include <pugixml.hpp>

#include <algorithm>

#include "base/format.h"
#include "harness/escapes.h"
#include "storage/paths.h"

namespace skep::harness {
namespace {

struct StringWriter : pugi::xml_writer {
  void write(const void* data, size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

void Set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = Printable(value).c_str();
}

void SetTotals(pugi::xml_node node, std::span<const Outcome> outcomes) {
  double seconds = 0;
  for (const Outcome& outcome : outcomes) seconds += outcome.seconds;
  const auto count = [&](Verdict verdict) {
    return std::to_string(std::ranges::count(outcomes, verdict, &Outcome::verdict));
  };
  Set(node, "tests", std::to_string(outcomes.size()));
  Set(node, "failures", count(Verdict::Failed));
  Set(node, "errors", count(Verdict::Malformed));
  Set(node, "time", Format("{:.3f}", seconds));
}

void AddCase(pugi::xml_node suite, const Outcome& outcome) {
  const Test& test = *outcome.test;
  pugi::xml_node node = suite.append_child("testcase");
  Set(node, "name", test.name.empty() ? BaseName(test.place.file) : test.name);
  Set(node, "classname", test.place.file);
  Set(node, "file", test.place.file);
  Set(node, "line", std::to_string(test.place.line));
  Set(node, "time", Format("{:.3f}", outcome.seconds));
  if (outcome.verdict == Verdict::Passed) return;
  pugi::xml_node fault =
      node.append_child(outcome.verdict == Verdict::Failed ? "failure" : "error");
  Set(fault, "message", outcome.faults.substr(0, outcome.faults.find('\n')));
  fault.text() = outcome.faults.c_str();
}

}  // namespace

std::string JunitXml(std::span<const Outcome> outcomes) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  SetTotals(root, outcomes);
  for (auto first = outcomes.begin(); first != outcomes.end();) {
    const std::string& file = first->test->place.file;
    const auto last = std::find_if(first, outcomes.end(), [&](const Outcome& outcome) {
      return outcome.test->place.file != file;
    });
    const pugi::xml_node suite = root.append_child("testsuite");
    Set(suite, "name", file);
    SetTotals(suite, {first, last});
    while (first != last) AddCase(suite, *first++);
  }
  StringWriter writer;
  document.save(writer, "  ");
  return std::move(writer.text);
}

}  // namespace skep::harness
