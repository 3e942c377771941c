#include "web/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <atomic>
#include <csignal>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "support/error.h"
#include "support/text.h"
#include "web/workbench.h"

namespace grader::web {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kLargestRequest = 2 << 20;
// A browser keeps six connections open, and each holds a thread, as does each run.
constexpr size_t kThreads = 32;

std::atomic<bool> interrupted = false;

std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

// Takes as long wherever the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

const char* type_of(const fs::path& path) {
  static const std::map<fs::path, const char*> types = {{".html", "text/html; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".svg", "image/svg+xml"},
                                                        {".png", "image/png"},
                                                        {".jpg", "image/jpeg"},
                                                        {".woff2", "font/woff2"}};
  const auto type = types.find(path.extension());
  return type != types.end() ? type->second : "text/plain; charset=utf-8";
}

void reply(Response& response, int status, const std::string& content, const char* type) {
  response.status = status;
  // With a length given, the library does not compress, which on loopback would only cost time.
  response.set_content_provider(content.size(), type,
                                [content](size_t offset, size_t length, httplib::DataSink& sink) {
                                  return sink.write(content.data() + offset, length);
                                });
}

void reply(Response& response, int status, const Fields& fields) {
  reply(response, status,
        nlohmann::json(fields).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
        "application/json");
}

Fields fields_in(const std::string& body) {
  const auto flat = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth > 1) throw Error("a request must be one object of strings");
    return true;
  };
  try {
    return nlohmann::json::parse(body, flat).get<Fields>();
  } catch (const nlohmann::json::exception&) {
    throw Error("a request must be one object of strings");
  }
}

class Gate {
 public:
  explicit Gate(int port) : port_(port), cookie_(fmt::format("grader-{}=", port)) {}

  [[nodiscard]] std::string address() const {
    return fmt::format("http://{}:{}/?token={}", kLoopback, port_, token_);
  }

  // Fills in the refusal when it says no.
  bool admits(const Request& request, Response& response) const {
    const auto refuse = [&](int status, const char* why) {
      reply(response, status, fmt::format("{}\n", why), type_of({}));
      return false;
    };
    const std::string host = request.get_header_value("Host");
    if (host != fmt::format("{}:{}", kLoopback, port_) &&
        host != fmt::format("localhost:{}", port_)) {
      return refuse(403, "This server answers only to its own address.");
    }
    const bool reads = request.method == "GET" || request.method == "HEAD";
    if ((!reads || request.has_header("Origin")) &&
        request.get_header_value("Origin") != "http://" + host) {
      return refuse(403, "This server answers only its own pages.");
    }
    if (is_same_secret(request.get_param_value("token"), token_)) {
      response.set_header("Set-Cookie", cookie_ + token_ + "; Path=/; HttpOnly; SameSite=Strict");
    } else if (!has_cookie(request)) {
      return refuse(403, "Open the whole address that `grader serve` printed, with its token.");
    }
    // The library limits only a body that states its length, and would unpack a compressed one.
    const bool unbounded = request.has_header("Transfer-Encoding") ||
                           request.has_header("Content-Encoding") ||
                           !request.has_header("Content-Length");
    return reads || !unbounded || refuse(411, "A request must state its length.");
  }

 private:
  [[nodiscard]] bool has_cookie(const Request& request) const {
    const std::vector<std::string> cookies = split(request.get_header_value("Cookie"), ';');
    return std::ranges::any_of(cookies, [&](const std::string& cookie) {
      return is_same_secret(trim(cookie), cookie_ + token_);
    });
  }

  int port_;
  std::string cookie_;
  std::string token_ = random_token();
};

void send_page(const Site& site, const Request& request, Response& response) {
  const std::string path = request.path == "/" ? "index.html" : request.path.substr(1);
  const auto apologise = [&](int status, const char* title, const std::string& why) {
    const Html body = html(
        R"(<main id="content" class="prose paper"><h1>{}</h1><pre class="message">{}</pre></main>)",
        title, why);
    reply(response, status, site.framed({title, body}), type_of("page.html"));
  };
  try {
    const std::optional<std::string> content =
        site.content(path, Fields(request.params.begin(), request.params.end()));
    if (!content) return apologise(404, "There is no such page", path);
    response.set_header("Cache-Control", path.starts_with("vendor/") || path.starts_with("live/")
                                             ? "private, max-age=3600"
                                             : "no-store");
    reply(response, 200, *content, type_of(path));
  } catch (const std::exception& error) {
    apologise(500, "This page could not be made", error.what());
  }
}

int listen_on(httplib::Server& server, int port) {
  // The library's default would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int bound = port == 0                              ? server.bind_to_any_port(kLoopback)
                    : server.bind_to_port(kLoopback, port) ? port
                                                           : -1;
  if (bound < 0)
    throw Error(fmt::format("cannot listen on port {}: leave out --port to get a free one", port));
  return bound;
}

}  // namespace

void serve(const Site& site, const ServeOptions& options) {
  httplib::Server server;
  Workbench workbench(site, options.seed, options.card);
  const Gate gate(listen_on(server, options.port));
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_payload_max_length(kLargestRequest);
  server.set_keep_alive_timeout(1);
  server.set_tcp_nodelay(true);
  // A refused request's body is never read, and must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri "
        "'none'; form-action 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"}});
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    using Outcome = httplib::Server::HandlerResponse;
    if (!gate.admits(request, response)) return Outcome::Handled;
    if (request.method != "GET" && request.method != "HEAD") return Outcome::Unhandled;
    send_page(site, request, response);
    return Outcome::Handled;
  });
  server.Post("/api/([a-z]{1,16})", [&](const Request& request, Response& response) {
    try {
      reply(response, 200, workbench.answer(request.matches[1], fields_in(request.body)));
    } catch (const std::exception& error) {
      reply(response, 400, {{"error", error.what()}});
    }
  });

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  const std::jthread watcher([&](const std::stop_token& ended) {
    while (!ended.stop_requested()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      if (!interrupted) continue;
      workbench.cancel_all();
      server.stop();
    }
  });
  options.announce(gate.address());
  server.listen_after_bind();
}

}  // namespace grader::web
