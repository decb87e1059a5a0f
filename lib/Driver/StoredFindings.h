#ifndef CULINT_DRIVER_STOREDFINDINGS_H
#define CULINT_DRIVER_STOREDFINDINGS_H

#include "Rules/Finding.h"
#include "Rules/Rule.h"

#include <vector>

namespace culint {

struct StoredFinding {
  Finding Found;
  /// Among the rules of the run.
  size_t RuleIndex = 0;

  void fields(auto &Visit) { Visit(Found, RuleIndex); }
};

std::vector<StoredFinding> store(ArrayRef<const Rule *> Rules, auto Findings) {
  std::vector<StoredFinding> Result;
  for (Finding &F : Findings) {
    size_t RuleIndex = llvm::find(Rules, F.Of) - Rules.begin();
    Result.push_back({std::move(F), RuleIndex});
  }
  return Result;
}

void restore(ArrayRef<const Rule *> Rules, std::vector<StoredFinding> Findings,
             auto &Into) {
  for (StoredFinding &Stored : Findings) {
    Finding &F = Into.emplace_back(std::move(Stored.Found));
    F.Of = Rules[Stored.RuleIndex];
    for (Finding &Other : F.Others)
      Other.Of = F.Of;
  }
}

} // namespace culint

#endif
