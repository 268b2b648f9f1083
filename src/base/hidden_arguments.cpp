#include "base/hidden_arguments.h"

#include <algorithm>
#include <span>

#include "base/strings.h"

namespace skep {

void HidePasswords(int argc, char** argv, std::string_view flag) {
  bool follows_flag = false;
  for (char* word : std::span(argv, argc)) {
    const std::string text = Lower(word);
    const std::string_view name = std::string_view(text).substr(0, text.find_first_of("= "));
    const bool has_value = name.size() < text.size();
    const bool is_secret = follows_flag || (name.ends_with(flag) && has_value) ||
                           text.find("password=") != std::string::npos;
    follows_flag = name.ends_with(flag) && !has_value;
    if (is_secret) std::fill_n(word, text.size(), '*');
  }
}

}  // namespace skep
