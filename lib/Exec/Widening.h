#ifndef CULINT_EXEC_WIDENING_H
#define CULINT_EXEC_WIDENING_H

#include "Exec/Machine.h"

#include <map>

namespace culint {

/// Finds a state that holds at the top of every iteration of one loop.
///
/// It starts from a guess: what changed by a fixed amount in the iteration
/// before does so in each, so `i += 4` gives `i0 + 4 * k`. The body is walked
/// from that state, and whatever it proves wrong is made less precise, until
/// nothing is.
class Widening {
public:
  /// Variables and regions made after \p Start belong to single iterations.
  struct Moment {
    uint32_t LastTerm, LastRegion;
  };
  static Moment now(Machine &M) {
    return {M.Terms.lastId(), M.Regions.lastSerial()};
  }

  Widening(Machine &M, const Loop &L, Moment Start, const Term *Counter)
      : M(M), L(L), Start(Start), Counter(Counter) {}

  /// From the state \p Before one iteration, and \p Head after it.
  void extrapolate(const PathState &Before, PathState &Head);
  /// With no iteration to go by: from the steps that the code shows.
  void extrapolate(PathState &Head);
  /// For a loop that ends by halving or doubling, after either of those:
  /// `s >>= 1` gives `s0 >> k`, if it is `s0` in \p Entry.
  void extrapolateShifts(const PathState &Entry, PathState &Head);

  /// Tells the unknown locals of \p Head what they are in \p Entry.
  void noteFirstValues(const PathState &Entry, const PathState &Head);

  /// Makes \p Head hold for the iteration after one that began at \p Pass and
  /// ended in \p Back. Returns false if it did already. With \p GivesUp, all
  /// that still changes becomes unknown.
  bool widen(PathState &Head, PathState Back, Moment Pass, bool GivesUp);

  /// For a loop that has not settled: \p Exit forgets whatever changed from
  /// \p Head to \p Back, but for where pointers may point.
  void abandon(PathState &Exit, const PathState &Head, const PathState &Back);
  /// Replaces the counter in \p Exit by \p Trips.
  void close(PathState &Exit, const PathState &Entry, const Term *Trips);

private:
  /// A region's index and an offset in it, or a local's number.
  using Where = std::pair<uint32_t, int64_t>;
  static constexpr uint32_t Locals = UINT32_MAX - 2;

  Value guess(Where At, const Value &Before, const Value &After);
  Value advancing(Where At, const Value &From, const Term *By);
  /// Returns \p Head if that takes in \p Back.
  Value widen(Where At, const Value &Head, const Value &Back, bool IsWeak);
  bool shiftsOnce(const Loop::Carried &Local, const Value &Head,
                  const Value &Back);
  Value widenNumber(Where At, const Value &Head, const Value &Back);
  Value widenPointer(const Value &Head, const Value &Back, bool IsWeak);
  bool covers(const Term *Head, const Term *Back, bool IsWeak);
  bool isNew(const Term *T) const { return T->Newest > Start.LastTerm; }
  Value unknown(Where At, const Value &Like, bool IsUniform = false);
  /// Whether both are numbers that all threads of a block have alike.
  bool areUniform(const Value &A, const Value &B) const;
  const Loop::Carried *localAt(Where At) const;

  void widenRegion(const Region &R, PathState &Head, const PathState &Back);
  /// Makes each region that an iteration has allocated, and that outlives it,
  /// a part of the summary of its place.
  void summariseAllocations(PathState &Back, const PathState &Head,
                            Moment Pass);
  void transform(PathState &State, const PathState &Base,
                 function_ref<Value(const Value &)> Change);

  Machine &M;
  const Loop &L;
  Moment Start;
  const Term *Counter;
  /// What is guessed to advance: its first value, and by how much.
  std::map<Where, std::pair<Value, const Term *>> Steps;
  /// The first value of each local that is guessed to halve or double.
  std::map<Where, Value> Shifted;
  /// By Region::Key.
  DenseMap<uint64_t, Region *> Summaries;
  DenseSet<const OpaqueSource *> OwnSources;
  PathCondition BackPath = nullptr;
  bool HasOwnEpoch = false, HasChanged = false, IsGivingUp = false;
};

} // namespace culint

#endif
