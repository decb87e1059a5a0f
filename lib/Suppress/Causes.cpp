#include "Suppress/Causes.h"

namespace culint {

std::vector<Finding> dropCauses(std::vector<Finding> &Findings,
                                function_ref<bool(const Finding &)> Drops) {
  std::vector<Finding> Dropped;
  for (Finding &F : std::exchange(Findings, {})) {
    bool DropsFirst = Drops(F);
    std::vector<Finding> Left;
    for (Finding &Other : std::exchange(F.Others, {}))
      if (!Drops(Other))
        Left.push_back(std::move(Other));
    if (DropsFirst && !Left.empty()) {
      F = std::move(Left.front());
      Left.erase(Left.begin());
      DropsFirst = false;
    }
    F.Others = std::move(Left);
    (DropsFirst ? Dropped : Findings).push_back(std::move(F));
  }
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return A.Where < B.Where;
  });
  return Dropped;
}

std::vector<Identity> identitiesOf(ArrayRef<Finding> Findings, StringRef Root,
                                   Sources &Files) {
  std::vector<Identity> All;
  forEachCause(Findings, [&](const Finding &F) {
    All.push_back(Identity::of(F, Root, Files));
  });
  return All;
}

} // namespace culint
