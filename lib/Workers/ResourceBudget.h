#ifndef CULINT_WORKERS_RESOURCEBUDGET_H
#define CULINT_WORKERS_RESOURCEBUDGET_H

#include "Support/LLVM.h"

#include <chrono>
#include <string>

namespace culint {

/// Abandons the process if, while this lives, it takes more CPU time or grows
/// by more memory than is given. A process has one at a time, and a fork none.
class ResourceBudget {
public:
  /// \p Work is the subject of the error's sentence.
  ResourceBudget(const Twine &Work, std::chrono::seconds Time,
                 uint64_t Mebibytes);
  ResourceBudget(const ResourceBudget &) = delete;
  ~ResourceBudget();

private:
  static void check(int Signal);

  std::string TooSlow, TooLarge;
  int64_t LastMillisecond;
  uint64_t MaxKibibytes;
};

/// The error for \p Work that has taken longer than \p Time.
std::string timeLimitMessage(const Twine &Work, std::chrono::seconds Time);

} // namespace culint

#endif
