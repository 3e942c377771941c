// Reading what a page has sent.
#pragma once

#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"
#include "web/site.h"

namespace grader::web {

inline std::string required(const Fields& request, const std::string& name) {
  const auto field = request.find(name);
  if (field == request.end()) throw Error(fmt::format("the request lacks '{}'", name));
  return field->second;
}

template <class Number>
Number number_in(const Fields& request, const std::string& name) {
  if (const auto value = parse_number<Number>(required(request, name))) return *value;
  throw Error(fmt::format("'{}' must be a number", name));
}

}  // namespace grader::web
