#include "Rules/CoverageCount.h"

#include <map>

namespace culint {

static auto keyOf(const Cause &Why) {
  return std::tuple(Why.Is, Why.Subject.str(), Why.Where);
}

CoverageCount countCoverage(std::vector<CheckedPlace> All) {
  // The run of a place that counts comes first.
  llvm::sort(All, [](const CheckedPlace &A, const CheckedPlace &B) {
    if (A.Rule != B.Rule || A.Where != B.Where)
      return std::tie(A.Rule, A.Where) < std::tie(B.Rule, B.Where);
    // A launch is checked if any program has followed it.
    if (A.Ended.K != B.Ended.K)
      return (A.Ended.K > B.Ended.K) == static_cast<bool>(A.Rule);
    return keyOf(A.Ended.Why) < keyOf(B.Ended.Why);
  });
  All.erase(llvm::unique(All,
                         [](const CheckedPlace &A, const CheckedPlace &B) {
                           return A.Rule == B.Rule && A.Where == B.Where;
                         }),
            All.end());

  CoverageCount Result;
  std::map<std::pair<Reason, StringRef>, CoverageCount::Gap> Gaps;
  for (const auto &[Rule, Where, Ended] : All) {
    bool IsUnknown = Ended.K == Conclusion::Kind::Unknown;
    if (IsUnknown) {
      CoverageCount::Gap &Same = Gaps[{Ended.Why.Is, Ended.Why.Subject.str()}];
      if (Same.Count++ == 0)
        Same.Why = {Ended.Why.Is, Ended.Why.Subject,
                    Ended.Why.Where ? Ended.Why.Where : Where};
    }
    if (!Rule) {
      ++Result.Launches;
      Result.CheckedLaunches += !IsUnknown;
      continue;
    }
    if (Result.Rules.empty() || Result.Rules.back().Rule != Rule)
      Result.Rules.push_back({Rule});
    for (CoverageCount::Tally *Into :
         {&Result.Checks, &Result.Rules.back().Checks})
      ++(IsUnknown          ? Into->Unknown
         : Ended.isFaulty() ? Into->Faulty
                            : Into->Safe);
  }
  llvm::append_range(Result.Gaps, llvm::make_second_range(Gaps));
  llvm::sort(Result.Gaps, [](const auto &A, const auto &B) {
    return std::pair(B.Count, keyOf(A.Why)) < std::pair(A.Count, keyOf(B.Why));
  });
  return Result;
}

} // namespace culint
