#include <algorithm>

#include "base/format.h"
#include "base/strings.h"
#include "functions/compiled_argument.h"
#include "functions/documents/tuples.h"
#include "functions/parameters.h"
#include "functions/spark/forms.h"
#include "types/clock_text.h"
#include "types/number_text.h"

namespace skep {
namespace {

// As java.net.URL divides it. A part that is absent points nowhere, as all do if it is not a URL.
struct Url {
  std::string_view protocol, authority, user_info, host, file, path, query, ref;
};
using Part = std::string_view;

bool IsPresent(Part part) { return part.data() != nullptr; }

// Cuts the text at the first `mark`, and gives what followed.
Part CutAt(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

// Java knows only the protocols that it can open.
Part KnownProtocol(std::string_view name) {
  static constexpr std::string_view kKnown[] = {"https",  "http", "ftp",   "file",
                                                "mailto", "jar",  "netdoc"};
  for (const std::string_view known : kKnown) {
    if (name.size() == known.size() && (name == known || EqualsIgnoringCase(name, known)))
      return known;
  }
  return {};
}

bool ReadAuthority(std::string_view authority, Url& url) {
  url.authority = authority;
  std::string_view host = authority;
  if (const Part after_user = CutAt(host, '@'); IsPresent(after_user)) {
    if (after_user.find('@') != std::string_view::npos) return true;
    url.user_info = std::exchange(host, after_user);
  }
  const size_t bracket = host.starts_with('[') ? host.find(']') : 0;
  if (bracket == std::string_view::npos) return false;
  const size_t colon = host.find(':', bracket);
  url.host = host.substr(0, colon);
  if (colon == std::string_view::npos || colon + 1 == host.size()) return true;
  const std::string_view port = host.substr(colon + 1);
  return ParseInteger<int32_t>(port).value_or(-2) >= -1 && port.find('.') == std::string_view::npos;
}

[[gnu::flatten]] Url ParseUrl(std::string_view text) {
  text = TrimControls(text);
  if (text.size() > 4 && text[3] == ':' && EqualsIgnoringCase(text.substr(0, 3), "url"))
    text.remove_prefix(4);
  const Part after_protocol = CutAt(text, ':');
  Url url{.protocol = KnownProtocol(text), .host = ""};
  if (!IsPresent(after_protocol) || !IsPresent(url.protocol)) return {};
  text = after_protocol;
  url.ref = CutAt(text, '#');
  const char* const end = text.data() + text.size();
  url.query = CutAt(text, '?');
  if (text.starts_with("//") && !text.starts_with("////")) {
    const size_t slash = std::min(text.find('/', 2), text.size());
    if (!ReadAuthority(text.substr(2, slash - 2), url)) return {};
    text.remove_prefix(slash);
  }
  url.path = text;
  url.file = std::string_view(text.data(), end);
  return url;
}

// Null for a name that is no part's.
Part Url::* PartNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, Part Url::*> kParts[] = {
      {"HOST", &Url::host},           {"PATH", &Url::path},
      {"QUERY", &Url::query},         {"REF", &Url::ref},
      {"PROTOCOL", &Url::protocol},   {"FILE", &Url::file},
      {"AUTHORITY", &Url::authority}, {"USERINFO", &Url::user_info}};
  for (const auto& [known, part] : kParts) {
    if (name == known) return part;
  }
  return nullptr;
}

Part QueryValue(Part query, std::string_view key) {
  while (IsPresent(query)) {
    std::string_view entry = query;
    query = CutAt(entry, '&');
    if (entry.size() > key.size() && entry[key.size()] == '=' && entry.starts_with(key))
      return entry.substr(key.size() + 1);
  }
  return {};
}

std::optional<StringRef> Borrowed(Part part) {
  return IsPresent(part) ? std::optional(StringRef(part)) : std::nullopt;
}

Binding BindParseUrl(const CallSite& call) {
  RequireCount(call, 2, 3);
  const auto whole_part = [parts = CompiledArgument<Part Url::*>()](std::string_view url,
                                                                    std::string_view name) mutable {
    const auto part = parts.Get(name, PartNamed);
    return Borrowed(part != nullptr ? ParseUrl(url).*part : Part());
  };
  const auto query_value = [](std::string_view url, std::string_view name, std::string_view key) {
    return Borrowed(name == "QUERY" ? QueryValue(ParseUrl(url).query, key) : Part());
  };
  return BindKernel(call, {parameter::kPrinted}, TypeKind::String,
                    call.args.size() == 2 ? RowKernel(whole_part) : RowKernel(query_value));
}

Part TuplePart(const Url& url, std::string_view name) {
  constexpr std::string_view kQueryKey = "QUERY:";
  if (name.starts_with(kQueryKey)) return QueryValue(url.query, name.substr(kQueryKey.size()));
  const auto part = PartNamed(name);
  return part != nullptr ? url.*part : Part();
}

void ParseUrlTuple(const Batch& args, Column& out) {
  for (size_t row = 0; row < args.rows; ++row) {
    const Url url = args.columns[0][row].IsNull() ? Url() : ParseUrl(args.columns[0][row].Bytes());
    for (size_t i = 1; i < args.columns.size(); ++i) {
      const Cell name = args.columns[i][row];
      const Part part = name.IsNull() ? Part() : TuplePart(url, name.Bytes());
      IsPresent(part) ? out.Child(i - 1).BorrowBytes(row, part) : out.Child(i - 1).SetNull(row);
    }
  }
}

std::string SpellParseUrlTuple(const SparkCall& call) {
  return Format("array({})", SparkTuple(call, [&](size_t i) {
                  return Spell(
                      call,
                      "if(startswith($a, 'QUERY:'), hive_UDFParseUrl($0, 'QUERY', substr($a, 7)), "
                      "hive_UDFParseUrl($0, $a))",
                      {call.args[i].sql});
                }));
}

const FunctionFamily kUrls(
    "JSON, XML and URLs",
    {
        {.name = "parse_url",
         .usage = "parse_url(url, part[, key])",
         .help = "A part of a URL: 'PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'FILE', 'PATH', "
                 "'QUERY' or 'REF'. With 'QUERY' and a key, that key's value. As in Java, the "
                 "protocol must be one such as http, https, ftp or file.",
         .examples =
             {{"parse_url('https://shop.example:8443/jars?size=500#top', 'HOST')", "shop.example"},
              {"parse_url('https://shop.example/jars?kind=acacia&size=500', 'QUERY', 'size')",
               "500"}},
         .bind = Costly(BindParseUrl),
         .spark = SqlOnText("hive_UDFParseUrl($*)")},
        {.name = "parse_url_tuple",
         .kind = FunctionKind::Table,
         .usage = "parse_url_tuple(url, part, ...)",
         .help = "One row, with several parts of a URL, named as for parse_url. 'QUERY:key' is "
                 "that key's value.",
         .examples =
             {{"parse_url_tuple('https://shop.example/jars?size=500', 'PATH', 'QUERY:size')",
               "/jars\t500"}},
         .bind = [](const CallSite& call) { return BindTupleRows(call, ParseUrlTuple); },
         .spark = SpellParseUrlTuple},
    });

}  // namespace
}  // namespace skep
