// Serves the site to one person on this machine. It compiles and runs what it is sent, so it
// answers only requests that carry its token, name its own host, and come from its own pages.
#pragma once

#include <functional>
#include <string>

#include "estimate/card.h"
#include "web/site.h"

namespace grader::web {

struct ServeOptions {
  int port = 0;  // 0 for any free one.
  uint64_t seed = 1;
  std::function<void(const std::string& address)> announce;  // The address has the token in it.
  std::string card = estimate::kDefaultCard;
};

// Returns after an interrupt. Throws Error when it cannot listen.
void serve(const Site& site, const ServeOptions& options);

}  // namespace grader::web
