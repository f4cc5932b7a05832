#include "web/server.hpp"

#include <algorithm>
#include <csignal>
#include <future>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <httplib.h>
#include <strings.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "db/error.hpp"
#include "web/addresses.hpp"
#include "web/api.hpp"
#include "web/pages.hpp"
#include "web/site.hpp"
#include "wording/json.hpp"

namespace culprit::web {
namespace {

constexpr std::string_view api_prefix = "/api/";
// cpp-httplib compresses the types that it knows, and its Brotli takes seconds for a large page. It does not
// know these spellings.
constexpr const char* html_type = "Text/HTML; charset=utf-8";
constexpr const char* json_type = "application/json; charset=utf-8";

bool is_ip_address(const std::string& host) {
  in6_addr parsed{};
  if (host.starts_with('[') && host.ends_with(']'))
    return ::inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &parsed) == 1;
  return ::inet_pton(AF_INET, host.c_str(), &parsed) == 1;
}

std::string without_port(const std::string& host) {
  const auto colon = host.find_last_not_of("0123456789");
  return colon != std::string::npos && host[colon] == ':' ? host.substr(0, colon) : host;
}

void refuse(const httplib::Request& request, httplib::Response& response, int status,
            const std::string& message, const std::string& hint) {
  response.status = status;
  if (request.path.starts_with(api_prefix)) return response.set_content(error_json(message, hint), json_type);
  response.set_content(problem_page(request.path.substr(request.path.empty() ? 0 : 1), message, hint),
                       html_type);
}

void answer(const config::Config& config, const httplib::Request& request, httplib::Response& response) {
  const auto& path = request.path;
  if (path.starts_with(api_prefix)) {
    if (const auto json = api_answer(config, path.substr(api_prefix.size()), request.params))
      return response.set_content(*json, json_type);
    return refuse(request, response, 404, "there is nothing at " + path,
                  "try /api/alerts, /api/changes, /api/history, /api/jobs or /api/jobs/NUMBER");
  }
  if (const auto page = live_page(config, path.size() <= 1 ? overview_address : path.substr(1)))
    return response.set_content(*page, html_type);
  refuse(request, response, 404, "There is no such page",
         "A case's address changes when it is renamed. The overview lists them all.");
}

void handle(const config::Config& config, const ServerOptions& options, const httplib::Request& request,
            httplib::Response& response) {
  const auto host = request.get_header_value("Host");
  if (!is_known_host(host, options)) {
    return refuse(request, response, 403,
                  fmt::format("This server does not go by the name \"{}\"", without_port(host)),
                  "If it should, start it with --allow-host and that name.");
  }
  if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    return refuse(request, response, 405, "This server only reads", "");
  }
  try {
    response.status = 200;
    answer(config, request, response);
  } catch (const Error& error) {
    refuse(request, response, 400, error.what(), error.hint());
  } catch (const db::Error& error) {
    refuse(request, response, 500, error.what(), error.hint());
  } catch (const std::exception& error) {
    refuse(request, response, 500, error.what(), "");
  }
}

// Returns the port.
int bind(httplib::Server& server, const ServerOptions& options) {
  // The library's own choice, SO_REUSEPORT, would let two servers share a port and each get half the
  // requests.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    std::ignore = ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int port = options.port == 0 ? server.bind_to_any_port(options.address)
                   : server.bind_to_port(options.address, options.port) ? options.port
                                                                        : -1;
  if (port > 0) return port;
  throw Error(
      fmt::format("cannot listen on port {} of {}", options.port, options.address),
      "if the port is taken, pass another --port, or 0 for any; --bind takes an address of this machine");
}

}  // namespace

bool is_known_host(const std::string& header, const ServerOptions& options) {
  const auto host = without_port(header);
  const auto is_host = [&](const std::string& name) {
    return ::strcasecmp(without_port(name).c_str(), host.c_str()) == 0;
  };
  return !host.empty() && (is_ip_address(host) || is_host("localhost") || is_host(options.address) ||
                           std::ranges::any_of(options.hosts, is_host));
}

void serve(const config::Config& config, const ServerOptions& options,
           const std::function<void(const std::string&)>& on_listening) {
  std::signal(SIGPIPE, SIG_IGN);  // a browser may hang up at any time
  httplib::Server server;
  // An idle connection would hold one of the few threads, and the body of a refused request is never read.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    handle(config, options, request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  const int port = bind(server, options);
  const bool is_ipv6 = options.address.find(':') != std::string::npos;
  on_listening(fmt::format("http://{}:{}/", is_ipv6 ? "[" + options.address + "]" : options.address, port));

  auto listening = std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  const auto has_ended = [&] { return listening.wait_for(interrupt_latency) == std::future_status::ready; };
  try {
    while (!has_ended()) throw_if_interrupted();
  } catch (const Interrupted&) {
    do server.stop();  // It does nothing before the thread listens.
    while (!has_ended());
    return;
  }
  throw Error("the server can no longer accept connections");
}

}  // namespace culprit::web
