// Makes the compilers' messages fit to show and to keep.
#pragma once

#include <string>
#include <string_view>

namespace grader {

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Without the assembler's statistics and other noise, printable, and cut to a few screens.
std::string readable_log(const std::string& log);

// True for a failure that will recur until the files change. A missing header is not one: it may be
// installed by the next try.
bool blames_the_source(std::string_view log);

// For a source file of more than kMaxSourceBytes.
std::string too_large_message(const std::string& file_name);

}  // namespace grader
