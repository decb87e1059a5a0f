#include "Precompile/PrefixPlan.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace culint {
namespace {

/// The project's bytes cost more than a library's, since their functions are
/// parsed; and some of that work is left when they are loaded.
constexpr double ProjectByteCost = 4, CostToLoad = 60e3;

/// A run of leading includes, and the views that start with it.
struct Run {
  std::map<StringRef, Run> Longer;
  Name Last;
  const Run *Shorter = nullptr;
  std::vector<size_t> Views;
  double Cost = 0;
  bool Exists = false;

  Preamble includes() const {
    Preamble Result = Shorter->Shorter ? Shorter->includes() : Preamble();
    Result.push_back(Last);
    return Result;
  }
};

/// Those of \p Each's headers that \p P has.
llvm::BitVector headersIn(const Prefix &P, const SurveyedUnit &Each) {
  ArrayRef<Survey::Header> Headers = Each.Found.Headers;
  llvm::BitVector Result(Headers.size());
  SmallVector<uint32_t> Pending;
  for (auto [Index, H] : llvm::enumerate(Headers))
    if ((Index == 0 && Each.U->isCuda()) || llvm::is_contained(P.Paths, H.Path))
      Pending.push_back(Index);
  while (!Pending.empty())
    if (uint32_t Index = Pending.pop_back_val(); !Result.test(Index)) {
      Result.set(Index);
      llvm::append_range(Pending, Headers[Index].Includes);
    }
  return Result;
}

/// Adds the runs that \p Each starts with below \p From, less what its prefix
/// has, and returns them.
std::vector<Run *> addRuns(const SurveyedUnit &Each, const Prefix *Its,
                           Run &From) {
  ArrayRef<Survey::Header> Headers = Each.Found.Headers;
  llvm::BitVector InPrefix =
      Its ? headersIn(*Its, Each) : llvm::BitVector(Headers.size());
  DenseSet<Name> Paths;
  std::vector<uint64_t> BytesOfFirst(1);
  for (auto [Index, H] : llvm::enumerate(Headers)) {
    BytesOfFirst.push_back(BytesOfFirst.back() +
                           (InPrefix[Index] ? 0 : H.Size));
    if (InPrefix[Index])
      Paths.insert(H.Path);
  }
  std::vector<Run *> Result;
  for (const Survey::Leading &Include : Each.Found.Opening) {
    if (Paths.contains(Include.Path))
      continue;
    Run &Shorter = Result.empty() ? From : *Result.back();
    Run &Longer = *Result.emplace_back(&Shorter.Longer[Include.Operand.str()]);
    Longer.Last = Include.Operand;
    Longer.Shorter = &Shorter;
    Longer.Cost = BytesOfFirst[Include.HeaderCount] + Include.LibraryBytes +
                  ProjectByteCost * Include.ProjectBytes;
  }
  return Result;
}

} // namespace

std::vector<Preamble> planPreambles(
    llvm::MutableArrayRef<PlannedView> Views, ArrayRef<Prefix> Prefixes,
    function_ref<bool(const PlannedView &, const Preamble &)> Exists) {
  std::map<std::pair<std::vector<std::string>, std::optional<size_t>>, Run>
      Groups;
  std::vector<Run *> Runs;
  for (auto [Index, Each] : llvm::enumerate(Views)) {
    if (!Each.IsExpected)
      continue;
    for (Run *R :
         addRuns(*Each.Of, Each.Chosen ? &Prefixes[*Each.Chosen] : nullptr,
                 Groups[{sharedSettings(*Each.Of->U), Each.Chosen}])) {
      if (R->Views.empty()) {
        R->Exists = R->Cost > CostToLoad && Exists(Each, R->includes());
        Runs.push_back(R);
      }
      R->Views.push_back(Index);
    }
  }

  std::vector<double> Saved(Views.size(), CostToLoad);
  auto GainOf = [&](const Run *R) {
    double Gain = R->Exists ? 0 : -BuildCost * R->Cost - CostToStart;
    for (size_t Index : R->Views)
      Gain += std::max(R->Cost - Saved[Index], 0.0);
    return Gain;
  };
  std::vector<Preamble> Result;
  while (true) {
    // Gains only shrink.
    llvm::erase_if(Runs, [&](const Run *R) { return GainOf(R) <= 0; });
    if (Runs.empty())
      return Result;
    const Run &Best =
        **llvm::max_element(Runs, [&](const Run *A, const Run *B) {
          return GainOf(A) < GainOf(B);
        });
    for (size_t Index : Best.Views)
      if (Best.Cost > Saved[Index]) {
        Saved[Index] = Best.Cost;
        Views[Index].ChosenPreamble = Result.size();
      }
    Result.push_back(Best.includes());
  }
}

} // namespace culint
