#include "Precompile/PrefixPlan.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace culint {
namespace {

using llvm::BitVector;

/// Pairs of this many sets of headers are tried: those that cost most.
constexpr size_t MaxPaired = 48;

/// Plans for views whose libraries see the same settings.
class GroupPlanner {
public:
  explicit GroupPlanner(ArrayRef<PlannedView *> Views) {
    for (const PlannedView *Each : Views)
      for (const Survey::Header &H : Each->Of->Found.Headers) {
        auto [It, IsNew] = Numbers.try_emplace(H.Path, Headers.size());
        if (IsNew)
          Headers.push_back({H.Path, H.Size, {}, {}});
        if (H.Spelling)
          Headers[It->second].Spelling = H.Spelling;
      }
    DenseMap<BitVector, size_t> Known;
    for (PlannedView *Each : Views) {
      ArrayRef<Survey::Header> Read = Each->Of->Found.Headers;
      BitVector Set(Headers.size());
      for (const Survey::Header &H : Read)
        Set.set(Numbers[H.Path]);
      auto [It, IsNew] = Known.try_emplace(Set, Kinds.size());
      if (IsNew) {
        Kinds.push_back({std::move(Set)});
        for (const Survey::Header &H : Read)
          for (uint32_t Included : H.Includes)
            if (uint32_t To = Numbers[Read[Included].Path];
                !llvm::is_contained(Headers[Numbers[H.Path]].Includes, To))
              Headers[Numbers[H.Path]].Includes.push_back(To);
      }
      Kinds[It->second].Views.push_back(Each);
      Kinds[It->second].Parses += Each->IsExpected;
    }
    HasPrelude = Views.front()->Of->U->isCuda();
  }

  /// Makes \p P, which costs nothing, a choice for the views that can use it.
  void offer(const Prefix &P) {
    Candidate C{.P = P, .Roots = BitVector(Headers.size()), .Exists = true};
    for (Name Path : P.Paths) {
      if (!Numbers.contains(Path))
        return;
      C.Roots.set(Numbers[Path]);
    }
    weigh(C);
    Chosen.push_back(std::move(C));
  }

  void plan(const Prefix &Blank, std::vector<Prefix> &Into) {
    std::vector<Candidate> Candidates = listCandidates(Blank);
    while (!Candidates.empty()) {
      share();
      auto Gains = llvm::map_to_vector(
          Candidates, [&](const Candidate &C) { return gainOf(C); });
      size_t Best = llvm::max_element(Gains) - Gains.begin();
      if (Gains[Best] <= 0)
        break;
      Chosen.push_back(Candidates[Best]);
    }
    dropOutdone();

    std::map<const Candidate *, size_t> Indices;
    for (const Kind &K : Kinds)
      for (PlannedView *Each : K.Views) {
        const Candidate *C = largestWithin(K.Set);
        Each->BytesLeft += bytesOf(K.Set) - std::min(K.Saved, bytesOf(K.Set));
        if (!C)
          continue;
        auto [It, IsNew] = Indices.try_emplace(C, Into.size());
        if (IsNew)
          Into.push_back(inLayers(*C));
        Each->Chosen = It->second;
      }
  }

private:
  /// The views that include the same headers.
  struct Kind {
    BitVector Set;
    std::vector<PlannedView *> Views;
    size_t Parses = 0;
    uint64_t Saved = 0;
  };

  struct Candidate {
    Prefix P;
    BitVector Roots;
    bool Exists = false;
    /// In all, and once it is chosen, in the layers below its own.
    uint64_t Bytes = 0, Saved = 0;
  };

  uint64_t bytesOf(const BitVector &Set) const {
    uint64_t Bytes = 0;
    for (unsigned I : Set.set_bits())
      Bytes += Headers[I].Size;
    return Bytes;
  }

  void include(unsigned Header, BitVector &Into) const {
    if (Into.test(Header))
      return;
    Into.set(Header);
    for (uint32_t Next : Headers[Header].Includes)
      include(Next, Into);
  }

  void weigh(Candidate &C) const {
    BitVector All(Headers.size());
    if (HasPrelude)
      include(0, All);
    for (unsigned Root : C.Roots.set_bits())
      include(Root, All);
    C.Bytes = bytesOf(All);
  }

  static bool isWithin(const Candidate &C, const BitVector &Set) {
    return !C.Roots.test(Set);
  }

  /// Among those chosen, with fewer bytes than \p Limit.
  const Candidate *largestWithin(const BitVector &Set,
                                 uint64_t Limit = UINT64_MAX) const {
    const Candidate *Best = nullptr;
    for (const Candidate &C : Chosen)
      if (C.Bytes < Limit && (!Best || C.Bytes > Best->Bytes) &&
          isWithin(C, Set))
        Best = &C;
    return Best;
  }

  uint64_t bytesWithin(const BitVector &Set,
                       uint64_t Limit = UINT64_MAX) const {
    const Candidate *Best = largestWithin(Set, Limit);
    return Best ? Best->Bytes : 0;
  }

  /// Gives each kind, and each prefix, the most that those chosen can spare it.
  void share() {
    for (Kind &K : Kinds)
      K.Saved = bytesWithin(K.Set);
    for (Candidate &C : Chosen)
      C.Saved = bytesWithin(C.Roots, C.Bytes);
  }

  /// A prefix spares the views above it their parsing, and the prefixes above
  /// it their precompiling.
  double gainOf(const Candidate &C) const {
    double Gain =
        -CostToStart - BuildCost * (C.Bytes - bytesWithin(C.Roots, C.Bytes));
    for (const Kind &K : Kinds)
      if (C.Bytes > K.Saved && isWithin(C, K.Set))
        Gain += static_cast<double>(C.Bytes - K.Saved) * K.Parses;
    for (const Candidate &Upper : Chosen)
      if (!Upper.Exists && C.Bytes > Upper.Saved && C.Bytes < Upper.Bytes &&
          isWithin(C, Upper.Roots))
        Gain += BuildCost * (C.Bytes - Upper.Saved);
    return Gain;
  }

  /// Later choices take views from earlier ones, which may then no longer pay.
  void dropOutdone() {
    for (size_t Left = Chosen.size(); Left != 0; --Left) {
      Candidate First = std::move(Chosen.front());
      Chosen.erase(Chosen.begin());
      share();
      if (First.Exists || gainOf(First) > 0)
        Chosen.push_back(std::move(First));
    }
    share();
  }

  Prefix inLayers(const Candidate &C) const {
    const Candidate *Base = largestWithin(C.Roots, C.Bytes);
    if (C.Exists || !Base)
      return C.P;
    Prefix Result = inLayers(*Base);
    Result.Below.push_back(Result.Paths.size());
    for (auto [Spelling, Path] : llvm::zip(C.P.Spellings, C.P.Paths))
      if (!Base->Roots.test(Numbers.lookup(Path))) {
        Result.Spellings.push_back(Spelling);
        Result.Paths.push_back(Path);
      }
    return Result;
  }

  /// What each kind includes, what pairs of them have in common, and what all
  /// that include some one header have.
  std::vector<Candidate> listCandidates(const Prefix &Blank) const {
    std::vector<Candidate> Result;
    DenseSet<BitVector> Seen;
    auto Add = [&](const Kind &Like, const BitVector &Within) {
      Candidate C{Blank, BitVector(Headers.size())};
      // In an order that some unit has, since not every header stands alone.
      for (const Survey::Header &H : Like.Views.front()->Of->Found.Headers)
        if (unsigned I = Numbers.lookup(H.Path);
            Headers[I].Spelling && Within.test(I)) {
          C.Roots.set(I);
          C.P.Spellings.push_back(Headers[I].Spelling);
          C.P.Paths.push_back(H.Path);
        }
      if (Seen.insert(C.Roots).second)
        weigh(Result.emplace_back(std::move(C)));
    };

    std::multimap<uint64_t, const Kind *, std::greater<>> ByCost;
    for (const Kind &K : Kinds)
      if (K.Parses != 0)
        ByCost.emplace(bytesOf(K.Set) * K.Parses, &K);
    auto Costly = llvm::to_vector(llvm::make_second_range(ByCost));
    for (auto [Rank, First] : llvm::enumerate(Costly))
      for (const Kind *Second : ArrayRef(Costly).take_front(Rank + 1).take_back(
               Rank < MaxPaired ? Rank + 1 : 1))
        Add(*First, Second->Set);

    for (auto [I, H] : llvm::enumerate(Headers)) {
      const Kind *Like = nullptr;
      BitVector Common(Headers.size(), true);
      for (const Kind *K : Costly)
        if (H.Spelling && K->Set.test(I)) {
          Like = K;
          Common &= K->Set;
        }
      if (Like)
        Add(*Like, Common);
    }
    return Result;
  }

  std::vector<Survey::Header> Headers;
  DenseMap<Name, unsigned> Numbers;
  std::vector<Kind> Kinds;
  std::vector<Candidate> Chosen;
  /// It is the first header, and every prefix has it.
  bool HasPrelude = false;
};

/// Whether the libraries see the same macros through \p P as in \p Each.
bool hasMacrosOf(const SurveyedUnit &Each, const Prefix &P) {
  return llvm::all_of(P.Macros,
                      [&](const std::string &Flag) {
                        return llvm::is_contained(Each.U->Flags, Flag);
                      }) &&
         llvm::all_of(Each.U->Flags, [&](const std::string &Flag) {
           return !llvm::is_contained(Each.Found.TestedMacros,
                                      Name(macroOf(Flag))) ||
                  llvm::is_contained(P.Macros, Flag);
         });
}

} // namespace

std::vector<Prefix> planPrefixes(llvm::MutableArrayRef<PlannedView> Views,
                                 bool IsForDevice, ArrayRef<Prefix> Existing) {
  llvm::StringSet<> Tested;
  for (const PlannedView &Each : Views)
    for (Name Macro : Each.Of->Found.TestedMacros)
      Tested.insert(Macro.str());

  std::map<std::pair<std::string, std::vector<std::string>>,
           std::vector<PlannedView *>>
      Groups;
  for (PlannedView &Each : Views) {
    std::vector<std::string> Macros;
    llvm::copy_if(
        Each.Of->U->Flags, std::back_inserter(Macros),
        [&](StringRef Flag) { return Tested.contains(macroOf(Flag)); });
    Each.BytesLeft = Each.Of->Found.OtherBytes;
    if (!Each.Of->Found.Headers.empty() &&
        (!IsForDevice || Each.Of->U->isCuda()))
      Groups[{Each.Of->Family, std::move(Macros)}].push_back(&Each);
  }

  std::vector<Prefix> Result;
  for (const auto &[Settings, Members] : Groups) {
    GroupPlanner Planner(Members);
    for (const Prefix &P : Existing)
      if (P.Family == Settings.first && P.IsForDevice == IsForDevice &&
          llvm::all_of(Members, [&](const PlannedView *Each) {
            return hasMacrosOf(*Each->Of, P);
          }))
        Planner.offer(P);
    Planner.plan({Settings.first, IsForDevice, Settings.second}, Result);
  }
  return Result;
}

} // namespace culint
