#include "support/settings.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cmath>
#include <sstream>

#include "support/error.h"
#include "support/ranges.h"
#include "support/text.h"

namespace grader {

namespace {

// Text pasted from a web page has no-break spaces, which TOML allows only inside strings.
toml::table parse_as_pasted(const fs::path& file) {
  const std::string text = read_text(file);
  try {
    return toml::parse(text, file.string());
  } catch (const toml::parse_error&) {
    return toml::parse(replace_all(text, "\u00A0", " "), file.string());
  }
}

}  // namespace

struct Setting::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node* value = nullptr;
  std::string key;
};

Setting::Setting(Node node) : node_(std::make_shared<Node>(std::move(node))) {}

Setting Setting::load(const fs::path& file, int format) {
  try {
    const auto document = std::make_shared<toml::table>(parse_as_pasted(file));
    Setting top({document, document.get(), ""});
    if (top.at("format").number() != format) {
      top.at("format").reject(fmt::format("must be {} for this version of the grader", format));
    }
    return top;
  } catch (const toml::parse_error& error) {
    throw Error(
        fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  }
}

std::string Setting::where() const {
  const auto& path = node_->document->source().path;
  return fmt::format("{}:{}", path ? *path : "", node_->value->source().begin.line);
}

void Setting::reject(const std::string& complaint) const {
  const std::string subject = node_->key.empty() ? "the file" : "'" + printable(node_->key) + "'";
  throw Error(fmt::format("{}: {} {}", where(), subject, complaint));
}

bool Setting::is_table() const { return node_->value->is_table(); }

bool Setting::has(const std::string& key) const {
  if (!is_table()) reject("must be a table of settings");
  return node_->value->as_table()->contains(key);
}

Setting Setting::at(const std::string& key) const {
  if (!has(key)) reject(fmt::format("needs a setting '{}'", key));
  return Setting({node_->document, node_->value->as_table()->get(key), key});
}

std::vector<std::string> Setting::keys() const {
  if (!is_table()) reject("must be a table of settings");
  std::vector<std::string> names;
  for (const auto& entry : *node_->value->as_table()) names.emplace_back(entry.first.str());
  return names;
}

void Setting::allow_only(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (includes(allowed, key)) continue;
    at(key).reject("is not a setting here." + did_you_mean(key, allowed));
  }
}

std::vector<Setting> Setting::items() const {
  if (!node_->value->is_array()) return {*this};
  std::vector<Setting> list;
  for (const toml::node& item : *node_->value->as_array()) {
    list.push_back(Setting({node_->document, &item, node_->key}));
  }
  return list;
}

std::string Setting::text() const {
  if (const auto* text = node_->value->as_string()) return text->get();
  if (const auto* whole = node_->value->as_integer()) return std::to_string(whole->get());
  if (const auto* real = node_->value->as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* day = node_->value->as_date()) return (std::ostringstream() << day->get()).str();
  if (const auto* time = node_->value->as_date_time())
    return (std::ostringstream() << time->get()).str();
  reject("must be text in quotes");
}

double Setting::number() const {
  const double value = node_->value->is_number() ? node_->value->value_or(-1.0) : -1;
  if (!std::isfinite(value) || value < 0) reject("must be a number, 0 or more");
  return value;
}

bool Setting::flag() const {
  if (!node_->value->is_boolean()) reject("must be true or false");
  return node_->value->as_boolean()->get();
}

std::vector<Setting> Setting::items(const std::string& key) const {
  return has(key) ? at(key).items() : std::vector<Setting>();
}

std::vector<std::string> Setting::texts(const std::string& key) const {
  std::vector<std::string> list;
  for (const Setting& item : items(key)) list.push_back(item.text());
  return list;
}

std::string Setting::text(const std::string& key, const std::string& fallback) const {
  return has(key) ? at(key).text() : fallback;
}

double Setting::number(const std::string& key, double fallback) const {
  return has(key) ? at(key).number() : fallback;
}

}  // namespace grader
