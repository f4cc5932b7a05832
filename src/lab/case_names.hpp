// Keeps what differs from one revision or run to the next out of the names of cases.
#pragma once

#include <filesystem>
#include <string>

#include "lab/workload.hpp"

namespace culprit::lab {

// Replaces `text` in the names of a run's cases. hyperfine names a case after its command, and a path or a
// commit in that would make it another case at each revision.
void replace_in_names(Run& run, const std::string& text, const std::string& replacement);

// Likewise for a folder beside the checkout, by its whole path or by one from a folder above both, as pytest
// writes it. Does nothing for an empty `folder`.
void replace_folder_in_names(Run& run, const std::filesystem::path& folder,
                             const std::filesystem::path& checkout, const std::string& replacement);

}  // namespace culprit::lab
