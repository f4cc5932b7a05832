#include "lab/case_names.hpp"

#include <algorithm>

namespace culprit::lab {

void replace_in_names(Run& run, const std::string& text, const std::string& replacement) {
  const auto replace = [&](std::string& name) {
    for (auto at = name.find(text); at != std::string::npos; at = name.find(text, at + replacement.size())) {
      name.replace(at, text.size(), replacement);
    }
  };
  for (auto& reading : run.readings) replace(reading.case_name);
  for (auto& note : run.notes) {
    replace(note.case_name);
    replace(note.text);
  }
}

void replace_folder_in_names(Run& run, const std::filesystem::path& folder,
                             const std::filesystem::path& checkout, const std::string& replacement) {
  if (folder.empty()) return;
  replace_in_names(run, folder, replacement);
  std::filesystem::path above;
  for (const auto& part : std::ranges::subrange(folder.begin(), std::ranges::mismatch(folder, checkout).in1))
    replace_in_names(run, folder.lexically_relative(above /= part), replacement);
}

}  // namespace culprit::lab
