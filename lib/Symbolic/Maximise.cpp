// A greedy search for the thread, and the iteration, that goes furthest.

#include "Symbolic/Search.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

namespace {

/// The nodes of terms that one search may evaluate.
constexpr int64_t MaxWork = 40000;

class Climber {
public:
  Climber(const Query &Q, const Term *Amount)
      : Q(Q), Amount(Amount), Values(Q.Chosen) {}

  Solution run() {
    if (!refutes(nullptr) && fix(Values.begin()))
      return {Solution::Kind::Found, std::move(Values)};
    return {Work < MaxWork ? Solution::Kind::Impossible
                           : Solution::Kind::Undecided};
  }

private:
  /// Whether a truth with \p Variable in it cannot hold; with null, any truth.
  bool refutes(const Term *Variable) {
    return llvm::any_of(llvm::concat<const Term *const>(Q.Required, Q.Possible),
                        [&](const Term *Each) {
                          if (Variable && (Each->Mask & Variable->Mask) == 0)
                            return false;
                          Work += Each->Size;
                          return evaluate(Each, Values).Max == 0;
                        });
  }

  bool growsWith(Box::Entry &Own) {
    if (!mentions(Amount, Own.first))
      return false;
    llvm::SaveAndRestore Whole(Own.second);
    Own.second.Min = Whole.get().Max;
    Wide AtTop = evaluate(Amount, Values).Max;
    Own.second = Bounds::exactly(Whole.get().Min);
    return AtTop >= evaluate(Amount, Values).Max;
  }

  /// Gives \p Next and all after it one value each.
  bool fix(Box::Entry *Next) {
    while (Next != Values.end() && Next->second.isPoint())
      ++Next;
    return Next == Values.end() || descend(Next, growsWith(*Next));
  }

  bool descend(Box::Entry *Own, bool GoesUp) {
    Bounds All = Own->second;
    if (All.isPoint())
      return fix(Own + 1);
    Wide Middle = GoesUp ? All.Min + (All.Max - All.Min) / 2
                  // The least value is most often the answer.
                  : All.Min == Q.Chosen.rangeOf(Own->first).Min
                      ? All.Min
                      : All.Min + (All.Max - All.Min) / 2;
    for (bool IsUpper : {GoesUp, !GoesUp}) {
      Own->second =
          IsUpper ? Bounds{Middle + 1, All.Max} : Bounds{All.Min, Middle};
      if (Work < MaxWork && !refutes(Own->first) && descend(Own, GoesUp))
        return true;
    }
    Own->second = All;
    return false;
  }

  const Query &Q;
  const Term *Amount;
  Box Values;
  int64_t Work = 0;
};

} // namespace

Solution maximise(const Query &Q, const Term *Amount) {
  return Climber(Q, Amount).run();
}

} // namespace culint
