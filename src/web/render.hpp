// From a view, through its template, to a page.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace culprit::web {

// What a Mustache template is filled with. Null and an empty text count as false.
using View = nlohmann::ordered_json;

enum class Medium {
  folder,       // pages link each other, and share their assets as files
  server,       // pages link each other, and keep themselves up to date
  single_file,  // one page holds all that it needs
};

// A script or a style sheet. Unlike a view, it goes into a page as it is.
struct Asset {
  Asset(std::string path, std::string content);

  std::string path;
  std::string content;
  std::string address;  // changes with the content, so that no browser pairs a new page with an old asset
};

// What every page needs.
[[nodiscard]] const Asset& style_sheet();
[[nodiscard]] const Asset& script();

struct Frame {
  Medium medium = Medium::folder;
  std::string address;
  std::string title;
  const Asset* data = nullptr;  // a script to run before the others
};

// Every text of the view is escaped, and its control characters are made visible.
[[nodiscard]] std::string render(const std::string& template_name, const View& view, const Frame& frame);

// JSON that may stand in a view or in a script: ASCII only, and without "<".
[[nodiscard]] std::string script_json(const View& value);

}  // namespace culprit::web
