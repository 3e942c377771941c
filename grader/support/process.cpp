#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>

#include "support/descriptor.h"
#include "support/error.h"
#include "support/linux.h"
#include "support/spawn.h"
#include "support/text.h"

namespace grader {
namespace {

using Limit = ProcessResult::Limit;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kWatchInterval(25);

struct Usage {
  double cpu_seconds = 0;
  uint64_t memory_bytes = 0;
  uint64_t threads = 0;
  bool busy = false;
};

// Those of a stat file, from the third as proc(5) numbers them; the second may hold anything.
std::vector<std::string> stat_fields(const fs::path& task) {
  std::string line;
  std::getline(std::ifstream(task / "stat"), line, '\0');
  return split(line.substr(line.rfind(')') + 1), ' ');
}

// Running, ready to run or waiting for a disk.
bool is_busy(const fs::path& task) {
  const std::vector<std::string> fields = stat_fields(task);
  return fields.size() > 1 && (fields[1] == "R" || fields[1] == "D");
}

void add_usage_of_tree(int id, Usage& usage) {
  const fs::path process = fmt::format("/proc/{}", id);
  const std::vector<std::string> fields = stat_fields(process);
  const auto field = [&](size_t number) { return std::stoull(fields[number - 2]); };
  if (fields.size() < 24) return;
  usage.cpu_seconds += static_cast<double>(field(14) + field(15) + field(16) + field(17)) /
                       static_cast<double>(sysconf(_SC_CLK_TCK));
  usage.threads += field(20);
  usage.memory_bytes += field(24) * sysconf(_SC_PAGESIZE);
  std::error_code ended;
  for (fs::directory_iterator task(process / "task", ended), end; task != end && !usage.busy;
       task.increment(ended)) {
    usage.busy = is_busy(*task);
  }
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", id));
  for (int child = 0; children >> child;) add_usage_of_tree(child, usage);
}

// Each entry counts as a block more than its length, so that a flood of empty files is caught too.
bool holds_more_than(const fs::path& folder, uint64_t limit) {
  uint64_t bytes = 0;
  std::error_code changing;
  for (fs::recursive_directory_iterator it(folder, changing), end; it != end && bytes <= limit;
       it.increment(changing)) {
    const uintmax_t size = it->file_size(changing);
    bytes += 4096 + (changing ? 0 : size);
  }
  return bytes > limit;
}

Error start_error() { return Error{fmt::format("cannot start a program: {}", strerror(errno))}; }

// Returns the end that the child writes to.
Descriptor open_pipe(Descriptor& reader) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw start_error();
  reader = Descriptor(ends[0]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return Descriptor(ends[1]);
}

// Reads what is waiting. Returns false once `text` would pass the limit.
bool collect(Descriptor& pipe, std::string& text, uint64_t limit) {
  std::array<char, 65536> chunk;
  while (pipe) {
    const ssize_t count = read(pipe.get(), chunk.data(), chunk.size());
    if (count < 0) break;
    if (count == 0) pipe.close();
    text.append(chunk.data(), count);
    if (limit > 0 && text.size() > limit) {
      text.resize(limit);
      return false;
    }
  }
  return true;
}

}  // namespace

struct Process::State {
  int id = 0;
  bool leads_group = false;
  ProcessLimits limits;
  fs::path directory;
  const std::atomic<bool>* cancelled = nullptr;
  std::function<void(ProcessResult&)> after_exit;
  int starter = thread_id();
  Clock::time_point started = Clock::now();
  Clock::duration idle{};
  Descriptor out;
  Descriptor err;
  std::mutex mutex;
  bool reaped = false;

  // Leaves the child unreaped, so that its id cannot pass to another process before we signal it.
  bool has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  Limit first_exceeded() {
    const auto over = [](auto used, auto limit) { return limit > 0 && used > limit; };
    const auto seconds = [](Clock::duration time) {
      return std::chrono::duration<double>(time).count();
    };
    Usage usage;
    add_usage_of_tree(id, usage);
    if (!usage.busy &&
        (starter == thread_id() || !is_busy(fmt::format("/proc/self/task/{}", starter))))
      idle += kWatchInterval;
    if (cancelled != nullptr && *cancelled) return Limit::kCancelled;
    if (over(usage.threads, limits.threads)) return Limit::kThreads;
    if (over(usage.memory_bytes, limits.memory_bytes)) return Limit::kMemory;
    if (limits.folder_bytes > 0 && holds_more_than(directory, limits.folder_bytes))
      return Limit::kFolderSize;
    if (over(usage.cpu_seconds, limits.cpu_seconds)) return Limit::kCpu;
    if (over(seconds(idle), limits.idle_seconds)) return Limit::kIdle;
    return over(seconds(Clock::now() - started), limits.wall_seconds) ? Limit::kWallClock
                                                                      : Limit::kNone;
  }

  int reap() {
    const std::lock_guard lock(mutex);
    int status = 0;
    while (!reaped && waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    reaped = true;
    return status;
  }
};

Process::Process(const ProcessSpec& spec) : state_(std::make_unique<State>()) {
  state_->limits = spec.limits;
  state_->directory = spec.directory;
  state_->cancelled = spec.cancelled;
  state_->after_exit = spec.after_exit;
  state_->leads_group = !spec.inherit_streams;
  if (spec.inherit_streams) {
    std::fflush(nullptr);
    state_->id = spawn(spec, {-1, -1, -1});
    return;
  }
  const Descriptor input = memory_file(spec.input);
  const Descriptor out = open_pipe(state_->out);
  const Descriptor err = open_pipe(state_->err);
  state_->id = spawn(spec, {input.get(), out.get(), err.get()});
}

Process::~Process() {
  kill();
  state_->reap();
}

void Process::kill() {
  const std::lock_guard lock(state_->mutex);
  if (!state_->reaped) ::kill(state_->leads_group ? -state_->id : state_->id, SIGKILL);
}

ProcessResult Process::wait() {
  State& child = *state_;
  ProcessResult result;
  const Descriptor ending(static_cast<int>(syscall(kPidfdOpenCall, child.id, 0)));
  Clock::time_point next_look = Clock::now() + kWatchInterval;
  for (bool ended = false; !ended && result.exceeded == Limit::kNone;) {
    std::array<pollfd, 3> events = {
        {{child.out.get(), POLLIN}, {child.err.get(), POLLIN}, {ending.get(), POLLIN}}};
    poll(events.data(), events.size(), ending ? static_cast<int>(kWatchInterval.count()) : 2);
    ended = child.has_ended();
    if (!collect(child.out, result.out, child.limits.output_bytes) ||
        !collect(child.err, result.err, child.limits.output_bytes)) {
      result.exceeded = Limit::kOutput;
    } else if (const auto now = Clock::now(); !ended && now >= next_look) {
      result.exceeded = child.first_exceeded();
      next_look = now + kWatchInterval;
    }
  }
  kill();
  const int status = child.reap();
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.exit_code = result.signal != 0 ? 128 + result.signal : WEXITSTATUS(status);
  if (child.after_exit) child.after_exit(result);
  if (result.signal == SIGXFSZ) result.exceeded = Limit::kFileSize;
  // The kernel's own limit came first. A compiler's driver passes on the signal of the tool it ran.
  if (result.exit_code == 128 + SIGXCPU && child.limits.cpu_seconds > 0)
    result.exceeded = Limit::kCpu;
  return result;
}

ProcessResult run_process(const ProcessSpec& spec) { return Process(spec).wait(); }

std::string describe_ending(const ProcessResult& result, const ProcessLimits& limits) {
  switch (result.exceeded) {
    case Limit::kCancelled:
      return "was cancelled";
    case Limit::kIdle:
      return fmt::format("slept or waited for more than {:g} s", limits.idle_seconds);
    case Limit::kWallClock:
      return fmt::format("was still running after {:g} s", limits.wall_seconds);
    case Limit::kCpu:
      return fmt::format("used more than {:g} s of processor time", limits.cpu_seconds);
    case Limit::kMemory:
      return fmt::format("used more than {} of memory", byte_size(limits.memory_bytes));
    case Limit::kThreads:
      return fmt::format("started more than {} threads or processes", limits.threads);
    case Limit::kOutput:
      return fmt::format("printed more than {}", byte_size(limits.output_bytes));
    case Limit::kFileSize:
      return fmt::format("wrote a file larger than {}", byte_size(limits.file_bytes));
    case Limit::kFolderSize:
      return fmt::format("wrote more than {} of files", byte_size(limits.folder_bytes));
    case Limit::kNone:
      break;
  }
  if (result.signal != 0)
    return fmt::format("was ended by a signal ({})", strsignal(result.signal));
  return fmt::format("exited with status {}", result.exit_code);
}

}  // namespace grader
