// The shell of every page that the grader serves or writes.
#pragma once

#include <string>

#include "html/html.h"

namespace grader {

// Any part may be left out.
struct PageParts {
  std::string title;
  std::string root;    // Tells scripts the way from the page to the top of its site.
  std::string policy;  // The Content-Security-Policy of a page that no server sends.
  std::string icon;    // Its address. "data:," keeps a browser from asking for one.
  Html links;          // The tags that fetch style sheets and scripts.
  Html style;          // CSS that the page carries itself.
  Html body;
};

std::string whole_page(const PageParts& page);

// A style sheet or script that is installed with the grader, by its path below grader/.
Html installed_asset(const std::string& path);

}  // namespace grader
