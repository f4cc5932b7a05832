#include "config/node.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "base/files.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "config/config.hpp"
#include "formats/output.hpp"

namespace culprit::config {
namespace {

namespace fs = std::filesystem;

std::string suggestion(const std::string& unknown, std::initializer_list<Node::Key> keys) {
  const auto gap = [&](const Node::Key& key) { return edit_distance(unknown, key.name); };
  const auto& nearest = *std::ranges::min_element(keys, {}, gap);
  if (gap(nearest) <= std::max<std::size_t>(1, unknown.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", nearest.name);
  }
  std::vector<std::string> names;
  for (const auto& key : keys) names.emplace_back(key.name);
  return "the keys here are " + join(names, ", ");
}

std::string text_of(const fs::path& file) {
  auto text = read_file(file, max_config_bytes);
  if (text.find('\0') != std::string::npos) return text;  // UTF-16, which yaml-cpp decodes
  // yaml-cpp lets an open quote swallow the rest of a file, but not the mark that ends a document.
  return formats::plain_text(text) + "\n...\n";
}

Error syntax_error(const fs::path& file, const YAML::Exception& failure) {
  if (failure.msg == YAML::ErrorMsg::DOC_IN_SCALAR)
    return Error(file.string() + ": not valid YAML: a quote is never closed");
  return Error(
      fmt::format("{}:{}: not valid YAML: {}", file.string(), failure.mark.line + 1, failure.msg),
      "indent with spaces, not tabs, and put single quotes round a whole value that holds \": \" or a "
      "backslash, or starts with \", * or {");
}

}  // namespace

// Copies yaml-cpp's tree, in which aliases can make cycles, into Nodes.
class NodeBuilder {
 public:
  explicit NodeBuilder(fs::path file) : file_(std::move(file)) {}

  Node build(const YAML::Node& yaml, const YAML::Mark& place, std::size_t depth) {
    Node node;
    node.file_ = file_;
    node.line_ = std::max(place.line, 0) + 1;
    if (depth > max_config_depth) throw node.error(fmt::format("nested over {} deep", max_config_depth));
    if (++values_ > max_config_values) throw node.error(fmt::format("over {} values", max_config_values));
    if (yaml.IsScalar()) {
      node.kind_ = Node::Kind::text;
      node.text_ = yaml.Scalar();
      refuse_curly_quotes(node, node.text_);
      text_bytes_ += node.text_.size();
      if (text_bytes_ > 16 * max_config_bytes) throw node.error("its aliases repeat too much text");
    } else if (yaml.IsSequence()) {
      node.kind_ = Node::Kind::list;
      for (const auto& item : yaml) node.children_.push_back(build(item, item.Mark(), depth + 1));
    } else if (yaml.IsMap()) {
      node.kind_ = Node::Kind::mapping;
      add_entries(node, yaml, depth);
    }
    return node;
  }

 private:
  // To YAML they are letters, so a glob inside them would match nothing.
  static void refuse_curly_quotes(const Node& node, const std::string& text) {
    if ((text.starts_with("“") && text.ends_with("”")) || (text.starts_with("‘") && text.ends_with("’")))
      throw node.error("a text is in curly quotes", "write straight ones");
  }

  void add_entries(Node& node, const YAML::Node& yaml, std::size_t depth) {
    std::set<std::string> seen;
    std::vector<Node> inherited;
    for (const auto& entry : yaml) {
      auto child = build(entry.second, entry.first.Mark(), depth + 1);
      child.key_ = entry.first.Scalar();
      refuse_curly_quotes(child, child.key_);
      if (!seen.insert(child.key_).second) {
        throw child.error(fmt::format("\"{}\" is set twice", child.key_), "remove one of them");
      }
      if (child.key_ != "<<") {
        node.children_.push_back(std::move(child));
        continue;
      }
      for (const auto& base : child.items()) std::ranges::copy(base.entries(), std::back_inserter(inherited));
    }
    for (auto& entry : inherited) {
      if (seen.insert(entry.key_).second) node.children_.push_back(std::move(entry));
    }
  }

  fs::path file_;
  std::size_t values_ = 0;
  std::size_t text_bytes_ = 0;
};

Node Node::load(const fs::path& file) {
  try {
    auto documents = YAML::LoadAll(text_of(file));
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw Error(fmt::format("{}:{}: a second YAML document starts here", file.string(),
                              documents[1].Mark().line + 1),
                  "remove the line of dashes above it");
    }
    const auto yaml = documents.empty() ? YAML::Node() : documents.front();
    return NodeBuilder(file).build(yaml, yaml.Mark(), 0);
  } catch (const YAML::DeepRecursion&) {
    throw Error(fmt::format("{}: nested over {} deep", file.string(), max_config_depth));
  } catch (const YAML::Exception& failure) {
    throw syntax_error(file, failure);
  }
}

void Node::read_keys(std::initializer_list<Key> keys) const {
  for (const auto& entry : entries()) {
    const auto* key = std::ranges::find(keys, entry.key_, &Key::name);
    if (key == keys.end()) {
      throw entry.error(fmt::format("unknown key \"{}\"", entry.key_), suggestion(entry.key_, keys));
    }
    if (entry.kind_ != Kind::empty) key->read(entry);
  }
}

const std::vector<Node>& Node::entries() const {
  if (kind_ == Kind::mapping || kind_ == Kind::empty) return children_;
  throw error(fmt::format("expected keys with values{}", key_.empty() ? "" : " under \"" + key_ + "\""),
              "write each as \"key: value\", with a space after the colon");
}

std::vector<Node> Node::items() const {
  return kind_ == Kind::list || kind_ == Kind::empty ? children_ : std::vector{*this};
}

const std::string& Node::text() const {
  if (kind_ == Kind::text || kind_ == Kind::empty) return text_;
  throw error(fmt::format("expected one value{}", key_.empty() ? "" : " for \"" + key_ + "\""),
              "quote a value that holds \": \" or starts with [ or {");
}

std::vector<std::string> Node::texts() const {
  std::vector<std::string> all;
  for (const auto& item : items()) all.push_back(item.text());
  return all;
}

fs::path Node::path() const {
  if (text().starts_with("~/")) return home_folder() / text_.substr(2);
  return fs::weakly_canonical(fs::absolute(file_).parent_path() / text_);
}

void Node::check(const std::function<void()>& work) const {
  try {
    work();
  } catch (const Error& failure) {
    throw error((key_.empty() ? "" : key_ + ": ") + failure.what(), failure.hint());
  }
}

Error Node::error(const std::string& message, const std::string& hint) const {
  return Error(fmt::format("{}:{}: {}", file_.string(), line_, message), hint);
}

}  // namespace culprit::config
