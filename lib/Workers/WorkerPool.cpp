#include "Workers/WorkerPool.h"

#include "Support/Error.h"
#include "Support/Shutdown.h"
#include "Workers/ResourceBudget.h"
#include "Workers/WorkerThread.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace culint {

/// The parent's end becomes a signal on which LLVM removes half-written files.
static void endWith(pid_t Parent) {
  llvm::sys::unregisterHandlers();
  std::signal(SIGTERM, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  pthread_sigmask(SIG_SETMASK, &None, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != Parent)
    _exit(1);
}

void WorkerPool::serve(Job &J, int Pipe) const {
  sendAbandonReasonTo(Pipe);
  // The caller's streams may be a report or an editor's connection.
  int Nowhere = open("/dev/null", O_RDWR);
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(Nowhere, Stream);
  runWorkerThread([&] {
    llvm::raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
    std::string Result = (ResourceBudget("it", TimeLimit, Mebibytes), J.Work());
    Out << Result;
    _exit(Out.has_error());
  });
}

void WorkerPool::start(Job J) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return J.Done(
        makeError("no worker could be started: " + llvm::sys::StrError()), {});
  pid_t Parent = getpid(), Process = fork();
  if (Process == 0) {
    endWith(Parent);
    serve(J, Ends[1]);
  }
  int Cause = errno;
  close(Ends[1]);
  if (Process > 0)
    return Running.push_back(
        {std::move(J), Process, Ends[0], Clock::now() + TimeLimit, {}});
  close(Ends[0]);
  J.Done(makeError("no worker could be started: " + llvm::sys::StrError(Cause)),
         {});
}

bool WorkerPool::drain(Worker &W) {
  char Buffer[1 << 16];
  ssize_t Count =
      llvm::sys::RetryAfterSignal(-1, read, W.Pipe, &Buffer, sizeof Buffer);
  if (Count > 0)
    W.Output.append(Buffer, Count);
  return Count > 0;
}

void WorkerPool::finish(Worker &W, bool IsLate) {
  if (IsLate)
    kill(W.Process, SIGKILL);
  close(W.Pipe);
  ++FinishedCount;
  int Status = 0;
  rusage Used{};
  llvm::sys::RetryAfterSignal(-1, wait4, W.Process, &Status, 0, &Used);
  auto Seconds = [](timeval Time) { return Time.tv_sec + Time.tv_usec / 1e6; };
  bool HasGivenUp = WIFEXITED(Status) && WEXITSTATUS(Status) == AbandonedStatus;
  WorkerCost Cost{Seconds(Used.ru_utime) + Seconds(Used.ru_stime),
                  static_cast<uint64_t>(Used.ru_maxrss) << 10,
                  IsLate || HasGivenUp};
  auto Fail = [&](const Twine &Why) { W.Doing.Done(makeError(Why), Cost); };
  if (IsLate)
    Fail(timeLimitMessage("it", TimeLimit));
  else if (HasGivenUp)
    Fail(W.Output);
  else if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    Fail("its worker was killed, perhaps for lack of memory");
  else if (WIFSIGNALED(Status))
    Fail(Subject + " crashed: " + strsignal(WTERMSIG(Status)));
  else if (WEXITSTATUS(Status) != 0)
    Fail(Subject + " gave up with status " + Twine(WEXITSTATUS(Status)));
  else
    W.Doing.Done(std::move(W.Output), Cost);
}

void WorkerPool::run() {
  while (!Queue.empty() || !Running.empty()) {
    if (!Queue.empty() && Running.size() < Size) {
      Job Next = std::move(Queue.front());
      Queue.pop_front();
      start(std::move(Next));
      continue;
    }
    if (OnWait)
      OnWait(FinishedCount, FinishedCount + Running.size() + Queue.size());
    std::vector<pollfd> Pipes;
    for (const Worker &W : Running)
      Pipes.push_back({W.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), /*timeout=*/250);
    auto It = Running.begin();
    for (const pollfd &Pipe : Pipes) {
      bool HasEnded = Pipe.revents != 0 && !drain(*It);
      bool IsLate = Pipe.revents == 0 && Clock::now() > It->Deadline;
      if (HasEnded || IsLate)
        finish(*It, IsLate);
      It = HasEnded || IsLate ? Running.erase(It) : std::next(It);
    }
  }
}

} // namespace culint
