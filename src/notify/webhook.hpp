#pragma once

#include <string>

#include "config/config.hpp"

namespace culprit::notify {

// Posts JSON. Throws unless the answer is 2xx, with a message that holds no part of the URL or the headers.
// A redirect is not followed, as it would hand the headers to another server.
void post(const config::Webhook& webhook, const std::string& json, Seconds timeout);

}  // namespace culprit::notify
