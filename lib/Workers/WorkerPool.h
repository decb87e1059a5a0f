#ifndef CULINT_WORKERS_WORKERPOOL_H
#define CULINT_WORKERS_WORKERPOOL_H

#include "Support/LLVM.h"

#include "llvm/ADT/FunctionExtras.h"

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <sys/types.h>

namespace culint {

struct WorkerCost {
  double Seconds = 0;
  uint64_t PeakBytes = 0;
  /// By a limit on time or memory.
  bool WasStopped = false;
};

/// Runs each job in a process of its own, so that a crash or a hang costs only
/// that job. A worker is a fork, and so sees all that the caller knows.
class WorkerPool {
public:
  struct Job {
    /// Runs in the worker.
    llvm::unique_function<std::string()> Work;
    /// Runs in the caller, with the result or with what became of the worker.
    /// It may add jobs.
    llvm::unique_function<void(Expected<std::string>, const WorkerCost &)> Done;
  };

  WorkerPool(unsigned Size, std::chrono::seconds TimeLimit, unsigned Mebibytes)
      : Size(Size), TimeLimit(TimeLimit), Mebibytes(Mebibytes) {}

  void add(Job J) { Queue.push_back(std::move(J)); }
  /// Returns when all jobs are done. They start in the order given.
  void run();

  /// Called several times a second while jobs run, with how many are done and
  /// how many there have been.
  std::function<void(size_t Done, size_t Total)> OnWait;
  /// What an error says has crashed.
  StringRef Subject = "the parser";

private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    Job Doing;
    pid_t Process;
    int Pipe;
    Clock::time_point Deadline;
    std::string Output;
  };

  void start(Job J);
  [[noreturn]] void serve(Job &J, int Pipe) const;
  /// Reads what has come, and returns whether there is more.
  static bool drain(Worker &W);
  void finish(Worker &W, bool IsLate);

  unsigned Size;
  std::chrono::seconds TimeLimit;
  unsigned Mebibytes;
  std::deque<Job> Queue;
  std::list<Worker> Running;
  size_t FinishedCount = 0;
};

} // namespace culint

#endif
