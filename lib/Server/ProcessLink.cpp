#include "Server/ProcessLink.h"

#include "Support/Shutdown.h"
#include "Workers/WorkerThread.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace culint::server {

static constexpr size_t HeaderSize = sizeof(uint64_t);

/// A large process takes a while to die, which nobody should wait for.
static std::vector<pid_t> Dying;

void Wakeups::wait() {
  llvm::erase_if(Dying, [](pid_t Process) {
    return waitpid(Process, nullptr, WNOHANG) != 0;
  });
  auto Left =
      std::chrono::ceil<std::chrono::milliseconds>(Earliest - Clock::now());
  poll(Descriptors.data(), Descriptors.size(),
       std::max<int64_t>(Left.count(), 0));
}

std::unique_ptr<ProcessLink> ProcessLink::split() {
  int Ends[2] = {-1, -1};
  pid_t Parent = getpid();
  pid_t Process = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) == 0
                      ? fork()
                      : -1;
  std::unique_ptr<ProcessLink> End(
      new ProcessLink(Process, Ends[Process == 0]));
  if (Process < 0)
    End->ExitReason = "no worker could be started: " + llvm::sys::StrError();
  close(Ends[Process != 0]);
  if (Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Parent)
      _exit(1);
  }
  return End;
}

std::unique_ptr<ProcessLink>
ProcessLink::start(function_ref<void(ProcessLink &)> Work) {
  std::unique_ptr<ProcessLink> End = split();
  if (!End->isChild())
    return End;
  setpgid(0, 0);
  int Nowhere = open("/dev/null", O_RDWR);
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO})
    dup2(Nowhere, Stream);
  runWorkerThread([&] { Work(*End); });
}

ProcessLink::~ProcessLink() {
  close(Socket);
  if (Process <= 0)
    return;
  kill(-Process, SIGKILL);
  kill(Process, SIGKILL);
  Dying.push_back(Process);
}

void ProcessLink::send(StringRef Message) {
  char Header[HeaderSize];
  llvm::support::endian::write64le(Header, Message.size());
  Outgoing.append(Header, HeaderSize).append(Message.begin(), Message.end());
  flush();
}

void ProcessLink::flush() {
  while (!Outgoing.empty()) {
    ssize_t Count = ::send(Socket, Outgoing.data(), Outgoing.size(),
                           MSG_NOSIGNAL | (isChild() ? 0 : MSG_DONTWAIT));
    if (Count < 0 && errno == EAGAIN)
      return;
    if (Count >= 0 || errno != EINTR)
      Outgoing.erase(0, Count < 0 ? std::string::npos : Count);
  }
}

std::optional<std::string> ProcessLink::receive() {
  flush();
  for (char Buffer[1 << 16]; !HasEnded;) {
    if (Incoming.size() >= HeaderSize)
      if (uint64_t Size = llvm::support::endian::read64le(Incoming.data());
          Incoming.size() - HeaderSize >= Size) {
        std::string Message = Incoming.substr(HeaderSize, Size);
        Incoming.erase(0, HeaderSize + Size);
        return Message;
      }
    ssize_t Count = recv(Socket, Buffer, sizeof Buffer, MSG_DONTWAIT);
    if (Count > 0)
      Incoming.append(Buffer, Count);
    else if (Count < 0 && (errno == EAGAIN || errno == EINTR))
      break;
    else
      HasEnded = true;
  }
  return std::nullopt;
}

void ProcessLink::wake(Wakeups &When) const {
  if (Socket < 0 || HasEnded)
    When.at(Clock::now());
  else
    When.on(Socket, POLLIN | (Outgoing.empty() ? 0 : POLLOUT));
}

std::string ProcessLink::exitReason() {
  if (Process <= 0)
    return ExitReason;
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(Process, -1), &Status,
                              0);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == AbandonedStatus)
    return ExitReason = "its worker met a limit, which the server's log names";
  return ExitReason = WIFSIGNALED(Status)
                          ? std::string("its worker was ended by a signal: ") +
                                strsignal(WTERMSIG(Status))
                          : "its worker gave up with status " +
                                std::to_string(WEXITSTATUS(Status));
}

} // namespace culint::server
