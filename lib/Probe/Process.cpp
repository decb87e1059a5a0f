#include "Probe/Process.h"

#include "Support/Error.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace culint::probe {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t MaxOutput = size_t{256} * 1024;
constexpr int PollMilliseconds = 10;

std::atomic<bool> Interrupted;

std::vector<std::string> environmentWith(StringRef Scratch) {
  std::vector<std::string> Variables = {"LC_ALL=C"};
  if (!Scratch.empty())
    Variables.push_back("TMPDIR=" + Scratch.str());
  for (char **It = environ; *It; ++It)
    if (StringRef Variable = *It;
        !Variable.starts_with("LC_ALL=") &&
        (Scratch.empty() || !Variable.starts_with("TMPDIR=")))
      Variables.push_back(Variable.str());
  return Variables;
}

std::vector<char *> pointersTo(std::vector<std::string> &Strings) {
  std::vector<char *> Pointers;
  Pointers.reserve(Strings.size() + 1);
  for (std::string &S : Strings)
    Pointers.push_back(S.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

Expected<pid_t> spawn(Command C, StringRef Scratch, int Output) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_addchdir_np(&Actions, C.Directory.c_str());
  posix_spawn_file_actions_adddup2(&Actions, Output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&Actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> Variables = environmentWith(Scratch);
  pid_t Child = 0;
  int Failure = posix_spawnp(&Child, C.Arguments[0].c_str(), &Actions,
                             &Attributes, pointersTo(C.Arguments).data(),
                             pointersTo(Variables).data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Failure != 0)
    return makeError("cannot run '" + C.Arguments[0] +
                     "': " + llvm::sys::StrError(Failure));
  return Child;
}

/// Waits a moment for output, and says whether any came. poll() passes over the
/// negative descriptor that marks the end.
bool readSome(pollfd &Pipe, std::string &Into) {
  if (poll(&Pipe, 1, PollMilliseconds) <= 0)
    return false;
  std::array<char, 4096> Buffer;
  ssize_t Size = llvm::sys::RetryAfterSignal(-1, read, Pipe.fd, Buffer.data(),
                                             Buffer.size());
  if (Size <= 0)
    Pipe.fd = -1;
  else if (Into.size() < MaxOutput)
    Into.append(Buffer.data(), Size);
  return Size > 0;
}

std::string describeFailure(int Status) {
  if (WIFEXITED(Status))
    return Status == 0 ? ""
                       : "exit status " + std::to_string(WEXITSTATUS(Status));
  static constexpr std::pair<int, StringLiteral> Signals[] = {
      {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}};
  for (auto [Number, Name] : Signals)
    if (Number == WTERMSIG(Status))
      return "signal " + Name.str();
  return "signal " + std::to_string(WTERMSIG(Status));
}

} // namespace

Expected<Completion> execute(const Command &C, std::chrono::seconds Limit,
                             StringRef Scratch) {
  if (Interrupted)
    return makeError("interrupted");
  std::array<int, 2> Ends;
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return makeError("cannot make a pipe: " + llvm::sys::StrError());
  llvm::scope_exit Close([&] { close(Ends[0]); });
  Expected<pid_t> Child = spawn(C, Scratch, Ends[1]);
  close(Ends[1]);
  if (!Child)
    return Child.takeError();

  Completion Result;
  pollfd Pipe = {.fd = Ends[0], .events = POLLIN, .revents = 0};
  Clock::time_point Deadline = Clock::now() + Limit;
  int Status = 0;
  // The end of the output is not waited for: a compiler cache's server may
  // keep the pipe open.
  while (!Interrupted && Clock::now() < Deadline) {
    pid_t Ended = waitpid(*Child, &Status, WNOHANG);
    if (Ended < 0)
      return makeError("cannot wait for '" + C.Arguments[0] +
                       "': " + llvm::sys::StrError());
    if (Ended == *Child) {
      while (Result.Output.size() < MaxOutput && readSome(Pipe, Result.Output))
        ;
      Result.Failure = describeFailure(Status);
      return Result;
    }
    readSome(Pipe, Result.Output);
  }

  kill(-*Child, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, *Child, &Status, 0);
  if (Interrupted)
    return makeError("interrupted");
  Result.TimedOut = true;
  Result.Failure = formatv("stopped at the time limit of {0} s", Limit.count());
  return Result;
}

InterruptScope::InterruptScope() {
  Interrupted = false;
  llvm::sys::SetInterruptFunction([] { Interrupted = true; });
}

InterruptScope::~InterruptScope() { llvm::sys::SetInterruptFunction(nullptr); }

} // namespace culint::probe
