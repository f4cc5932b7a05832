#pragma once

#include <functional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace culprit::web {

struct ServerOptions {
  std::string address = "127.0.0.1";
  int port = 8377;                 // 0 for any that is free
  std::vector<std::string> hosts;  // the names that requests may use, besides localhost and IP addresses
};

// Whether a request with this Host header is answered. A site that points its own name at this machine (DNS
// rebinding) can read the answers only under that name, so a name must be known. An IP address is no risk.
[[nodiscard]] bool is_known_host(const std::string& header, const ServerOptions& options);

// Calls `on_listening` with its URL, and serves until the program is interrupted. It changes nothing.
void serve(const config::Config& config, const ServerOptions& options,
           const std::function<void(const std::string&)>& on_listening);

}  // namespace culprit::web
