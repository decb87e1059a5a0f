#ifndef CULINT_WORKERS_COSTS_H
#define CULINT_WORKERS_COSTS_H

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

namespace culint {

/// Where a run's CPU time went, in seconds.
struct Costs {
  double ReadingBuild = 0, Cache = 0, Survey = 0, Precompiling = 0, Rules = 0;
  /// With the source, for each unit that was parsed.
  std::vector<std::pair<double, std::string>> Parsing;
  size_t CachedUnits = 0;
  size_t FollowedPrograms = 0;
  size_t Prefixes = 0;
  /// In bytes.
  uint64_t LargestWorker = 0;
};

/// Adds the CPU time that this process spends while it lives.
class CpuTimer {
public:
  explicit CpuTimer(double &Seconds) : Seconds(Seconds) {}
  ~CpuTimer() {
    Seconds += static_cast<double>(std::clock() - Start) / CLOCKS_PER_SEC;
  }

private:
  double &Seconds;
  std::clock_t Start = std::clock();
};

} // namespace culint

#endif
