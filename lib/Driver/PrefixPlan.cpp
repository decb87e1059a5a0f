#include "Driver/PrefixPlan.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace culint {
namespace {

using llvm::BitVector;

/// Pairs of this many sets of headers are tried: those that cost most.
constexpr size_t MostPaired = 48;

/// Plans for units whose libraries see the same settings.
class GroupPlanner {
public:
  explicit GroupPlanner(ArrayRef<SurveyedUnit *> Units) {
    for (const SurveyedUnit *Each : Units)
      for (const Survey::Header &H : Each->Found.Headers) {
        auto [It, IsNew] = Numbers.try_emplace(H.Path, Headers.size());
        if (IsNew)
          Headers.push_back({H.Path, H.Size, {}, {}});
        if (H.Spelling)
          Headers[It->second].Spelling = H.Spelling;
      }
    DenseMap<BitVector, size_t> Known;
    for (SurveyedUnit *Each : Units) {
      BitVector Set(Headers.size());
      for (const Survey::Header &H : Each->Found.Headers)
        Set.set(Numbers[H.Path]);
      auto [It, IsNew] = Known.try_emplace(Set, Kinds.size());
      if (IsNew) {
        Kinds.push_back({std::move(Set), {}, 0, std::nullopt});
        for (const Survey::Header &H : Each->Found.Headers)
          for (uint32_t Included : H.Includes)
            if (uint32_t To = Numbers[Each->Found.Headers[Included].Path];
                !llvm::is_contained(Headers[Numbers[H.Path]].Includes, To))
              Headers[Numbers[H.Path]].Includes.push_back(To);
      }
      Kinds[It->second].Units.push_back(Each);
    }
    HasPrelude = Units.front()->U->isCuda() && !Headers.empty();
  }

  /// Gives \p P, which costs nothing, to the units that can use it.
  void offer(const Prefix &P) {
    Candidate C{P, BitVector(Headers.size())};
    for (Name Path : P.Paths) {
      if (!Numbers.contains(Path))
        return;
      C.Roots.set(Numbers[Path]);
    }
    weigh(C);
    choose(C);
  }

  void plan(const Prefix &Blank, std::vector<Prefix> &Into) {
    std::vector<Candidate> Candidates = listCandidates(Blank);
    while (!Candidates.empty()) {
      auto Gains = llvm::map_to_vector(
          Candidates, [&](const Candidate &C) { return gainOf(C); });
      size_t Best = llvm::max_element(Gains) - Gains.begin();
      if (Gains[Best] <= 0)
        break;
      choose(Candidates[Best]);
    }
    std::map<size_t, size_t> Indices;
    for (const Kind &K : Kinds)
      for (SurveyedUnit *Each : K.Units) {
        Each->BytesLeft = Each->Found.OtherBytes + bytesOf(K.Set) -
                          std::min(K.Saved, bytesOf(K.Set));
        if (!K.Choice)
          continue;
        auto [It, IsNew] = Indices.try_emplace(*K.Choice, Into.size());
        if (IsNew)
          Into.push_back(Chosen[*K.Choice]);
        Each->Chosen = It->second;
      }
  }

private:
  /// The units that include the same headers.
  struct Kind {
    BitVector Set;
    std::vector<SurveyedUnit *> Units;
    uint64_t Saved;
    std::optional<size_t> Choice;
  };

  struct Candidate {
    Prefix P;
    BitVector Roots;
    uint64_t Bytes = 0;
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

  static bool improves(const Candidate &C, const Kind &K) {
    return C.Bytes > K.Saved && !C.Roots.test(K.Set);
  }

  double gainOf(const Candidate &C) const {
    double Gain = -BuildCost * C.Bytes;
    for (const Kind &K : Kinds)
      if (improves(C, K))
        Gain += static_cast<double>(C.Bytes - K.Saved) * K.Units.size();
    return Gain;
  }

  void choose(const Candidate &C) {
    for (Kind &K : Kinds)
      if (improves(C, K)) {
        K.Saved = C.Bytes;
        K.Choice = Chosen.size();
      }
    Chosen.push_back(C.P);
  }

  /// What each kind includes, what pairs of them have in common, and what all
  /// that include some one header have.
  std::vector<Candidate> listCandidates(const Prefix &Blank) const {
    std::vector<Candidate> Result;
    DenseSet<BitVector> Seen;
    auto Add = [&](const Kind &Like, const BitVector &Within) {
      Candidate C{Blank, BitVector(Headers.size())};
      // In an order that some unit has, since not every header stands alone.
      for (const Survey::Header &H : Like.Units.front()->Found.Headers)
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
      ByCost.emplace(bytesOf(K.Set) * K.Units.size(), &K);
    auto Costly = llvm::to_vector(llvm::make_second_range(ByCost));
    for (auto [Rank, First] : llvm::enumerate(Costly))
      for (const Kind *Second : ArrayRef(Costly).take_front(Rank + 1).take_back(
               Rank < MostPaired ? Rank + 1 : 1))
        Add(*First, Second->Set);

    for (auto [I, H] : llvm::enumerate(Headers)) {
      const Kind *Like = nullptr;
      BitVector Common(Headers.size(), true);
      for (const Kind &K : Kinds)
        if (H.Spelling && K.Set.test(I)) {
          Like = &K;
          Common &= K.Set;
        }
      if (Like)
        Add(*Like, Common);
    }
    return Result;
  }

  std::vector<Survey::Header> Headers;
  DenseMap<Name, unsigned> Numbers;
  std::vector<Kind> Kinds;
  std::vector<Prefix> Chosen;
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

std::vector<Prefix> planPrefixes(llvm::MutableArrayRef<SurveyedUnit> Units,
                                 ArrayRef<Prefix> Existing) {
  llvm::StringSet<> Tested;
  for (const SurveyedUnit &Each : Units)
    for (Name Macro : Each.Found.TestedMacros)
      Tested.insert(Macro.str());

  std::map<std::pair<std::string, std::vector<std::string>>,
           std::vector<SurveyedUnit *>>
      Groups;
  for (SurveyedUnit &Each : Units) {
    std::vector<std::string> Macros;
    llvm::copy_if(
        Each.U->Flags, std::back_inserter(Macros),
        [&](StringRef Flag) { return Tested.contains(macroOf(Flag)); });
    Each.BytesLeft = Each.Found.OtherBytes;
    if (!Each.Found.Headers.empty())
      Groups[{Each.Family, std::move(Macros)}].push_back(&Each);
  }

  std::vector<Prefix> Result;
  for (const auto &[Settings, Members] : Groups) {
    GroupPlanner Planner(Members);
    for (const Prefix &P : Existing)
      if (P.Family == Settings.first &&
          llvm::all_of(Members, [&](const SurveyedUnit *Each) {
            return hasMacrosOf(*Each, P);
          }))
        Planner.offer(P);
    Planner.plan({Settings.first, Settings.second, {}, {}}, Result);
  }
  return Result;
}

} // namespace culint
