#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "db/records.hpp"

namespace culprit::db {

// Each is stored whole or not at all. They do not wait for the disk: a killed process or a reboot loses
// nothing, and a power cut only the latest steps.
void add_build(Database& database, Id job, const Build& build);
void add_round(Database& database, Id job, const Round& round);

// Removes the job's builds that have failed since one was last made, which may be the machine's doing.
void forget_doubted_builds(Database& database, Id job);

// The latest job that really made this build. A build that commits share has only one of them on record.
[[nodiscard]] std::optional<Id> maker_of(const Database& database, const BuildRequest& request);

// How long the latest build took that was really made, by any job. One of this commit comes first.
[[nodiscard]] std::optional<double> latest_build_seconds(const Database& database, const std::string& commit);

// All that was added to the job, in order, with every sample bit for bit.
[[nodiscard]] std::vector<Step> read_journal(const Database& database, Id job);

// By a search's nodes after `first` and up to `second`: their share of the change that stored timings show.
using Priors = std::map<std::pair<std::size_t, std::size_t>, double>;

// Those with which a stage began.
void set_priors(Database& database, Id job, const std::string& stage, const Priors& priors);
[[nodiscard]] Priors priors_of(const Database& database, Id job, const std::string& stage);

}  // namespace culprit::db
