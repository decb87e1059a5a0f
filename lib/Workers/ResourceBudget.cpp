// Resident memory is looked at ten times in each second of CPU time. A limit on
// the address space would count stacks and reserves that are never touched.

#include "Workers/ResourceBudget.h"

#include "Support/Shutdown.h"
#include "Support/Text.h"

#include <atomic>
#include <csignal>
#include <sys/resource.h>
#include <sys/time.h>

namespace culint {
namespace {

std::atomic<const ResourceBudget *> Current;

struct Usage {
  int64_t Milliseconds;
  uint64_t PeakKibibytes;
};

Usage usageSoFar() {
  rusage Used{};
  getrusage(RUSAGE_SELF, &Used);
  auto InMilliseconds = [](timeval Time) {
    return Time.tv_sec * 1000 + Time.tv_usec / 1000;
  };
  return {InMilliseconds(Used.ru_utime) + InMilliseconds(Used.ru_stime),
          static_cast<uint64_t>(Used.ru_maxrss)};
}

void tickEvery(suseconds_t Microseconds) {
  itimerval Timer{{0, Microseconds}, {0, Microseconds}};
  setitimer(ITIMER_PROF, &Timer, nullptr);
}

} // namespace

std::string timeLimitMessage(const Twine &Work, std::chrono::seconds Time) {
  return (Work + " took more than " + countOf(Time.count(), "second") +
          " (--unit-timeout sets the limit)")
      .str();
}

ResourceBudget::ResourceBudget(const Twine &Work, std::chrono::seconds Time,
                               uint64_t Mebibytes)
    : TooSlow(timeLimitMessage(Work, Time)),
      TooLarge((Work + " needed more than " + Twine(Mebibytes) +
                " MiB of memory (--unit-memory sets the limit)")
                   .str()),
      LastMillisecond(usageSoFar().Milliseconds + Time.count() * 1000),
      MaxKibibytes(usageSoFar().PeakKibibytes + Mebibytes * 1024) {
  Current = this;
  std::signal(SIGPROF, check);
  tickEvery(100000);
}

ResourceBudget::~ResourceBudget() {
  tickEvery(0);
  Current = nullptr;
}

void ResourceBudget::check(int) {
  const ResourceBudget *Given = Current;
  Usage Now = usageSoFar();
  if (Given && Now.PeakKibibytes > Given->MaxKibibytes)
    abandon(Given->TooLarge);
  if (Given && Now.Milliseconds > Given->LastMillisecond)
    abandon(Given->TooSlow);
}

} // namespace culint
