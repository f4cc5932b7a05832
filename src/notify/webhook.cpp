#include "notify/webhook.hpp"

#include <memory>

#include <curl/curl.h>
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "config/variables.hpp"
#include "process/process.hpp"

namespace culprit::notify {
namespace {

using Request = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using Headers = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

// libcurl's detailed messages quote the URL, which is the secret.
void check(CURLcode code) {
  if (code != CURLE_OK) throw Error(curl_easy_strerror(code));
}

Headers headers_of(const config::Webhook& webhook, const process::Environment& environment) {
  // An empty Expect saves the round trip that libcurl would add for a large body.
  auto all = webhook.headers;
  all.insert({{"Content-Type", "application/json"}, {"User-Agent", "culprit"}, {"Expect", ""}});
  Headers list(nullptr, curl_slist_free_all);
  for (const auto& [name, value] : all) {
    const auto line = name + ":" + (value.empty() ? "" : " " + config::with_secrets(value, environment));
    auto* longer = curl_slist_append(list.get(), line.c_str());
    if (longer == nullptr) check(CURLE_OUT_OF_MEMORY);
    if (!list) list.reset(longer);
  }
  return list;
}

std::size_t discard(char*, std::size_t size, std::size_t count, void*) { return size * count; }

int stop_if_interrupted(void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  try {
    throw_if_interrupted();
    return 0;
  } catch (const Interrupted&) {
    return 1;
  }
}

}  // namespace

void post(const config::Webhook& webhook, const std::string& json, Seconds timeout) {
  const auto environment = process::current_environment();
  const auto url = config::with_secrets(webhook.url, environment);
  if (!url.starts_with("https://") && !url.starts_with("http://"))
    throw Error("its URL does not start with https:// or http://");
  const auto headers = headers_of(webhook, environment);
  const Request request(curl_easy_init(), curl_easy_cleanup);
  if (!request) check(CURLE_FAILED_INIT);

  const auto set = [&](CURLoption option, auto value) {
    check(curl_easy_setopt(request.get(), option, value));
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_POSTFIELDS, json.c_str());
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()));
  set(CURLOPT_WRITEFUNCTION, &discard);
  set(CURLOPT_XFERINFOFUNCTION, &stop_if_interrupted);
  set(CURLOPT_NOPROGRESS, 0L);
  // The curl program reads these, and its library does not.
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    if (const auto file = environment.find(name); file != environment.end() && !file->second.empty())
      set(CURLOPT_CAINFO, file->second.c_str());
  }
  const auto outcome = curl_easy_perform(request.get());
  if (outcome == CURLE_ABORTED_BY_CALLBACK) throw_if_interrupted();
  check(outcome);

  long status = 0;
  check(curl_easy_getinfo(request.get(), CURLINFO_RESPONSE_CODE, &status));
  if (status / 100 != 2) throw Error(fmt::format("the server answered with status {}", status));
}

}  // namespace culprit::notify
