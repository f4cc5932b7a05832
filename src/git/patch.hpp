#pragma once

#include <filesystem>
#include <string>

namespace culprit::git {

// Applies a patch to a checkout if all of it fits, at whichever lines, and says whether it did. The
// checkout's next move undoes it. Throws, naming `source`, if the text is no patch.
bool apply_patch(const std::filesystem::path& checkout, const std::string& patch, const std::string& source);

}  // namespace culprit::git
