#include "html/page.h"

#include "support/installation.h"

namespace grader {

std::string whole_page(const PageParts& page) {
  const Html whole = html(
      R"(<!doctype html>
<html lang="en"{}>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}{}<title>{}</title>
{}{}</head>
<body>
{}</body>
</html>
)",
      html_around(R"( data-root="{}")", page.root),
      html_around(R"(<meta http-equiv="Content-Security-Policy" content="{}">)", page.policy),
      html_around(R"(<link rel="icon" href="{}">)", page.icon), page.title, page.links,
      html_around("<style>{}</style>", page.style), page.body);
  return whole.str();
}

Html installed_asset(const std::string& path) {
  return Html::trusted(read_text(data_root() / "grader" / path));
}

}  // namespace grader
