#include "Exec/Lifetimes.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace culint {

/// The values that one walk may look at in all its searches for what is lost.
static constexpr int64_t MaxLeakEffort = 1000000;

void acquire(Machine &M, Region &New) {
  if (M.side() == Side::Device)
    return;
  M.Regions.edit(New).Life = {.IsHeld = M.Terms.One};
  if (M.LeakEffort > MaxLeakEffort)
    New.LeakUnknown = Reason::Budget;
  // Each pass over a loop makes the same handle, and only the last one counts.
  if (!std::exchange(New.IsOwned, true))
    M.Owned.push_back(&New);
  M.Env.onAcquired(New);
}

static const Step *stepsToHere(Machine &M, Name By) {
  const Step *Last = nullptr;
  for (Location Call : M.Stack.callsFrom(0))
    Last = M.Terms.keep(Step{Step::Kind::Passed, Call, {}, {}, Last});
  return M.Terms.keep(Step{Step::Kind::InCall, M.Stack.here(), By, {}, Last});
}

/// It is freed if \p When holds; with null, it may be.
static void markFreed(Machine &M, const Region &R, const Term *When,
                      const Step *At) {
  Lifetime &Own = M.Regions.edit(R).Life;
  if (!When || R.IsSummary || R.StandsForMany || R.IsOfGraph) {
    Own.MayBeFreed = true;
    return;
  }
  Own.IsHeld =
      Own.IsHeld ? M.Terms.all({Own.IsHeld, M.Terms.negate(When)}) : nullptr;
  Own.FreedAt = Own.IsFreed == M.Terms.One ? Own.FreedAt : At;
  Own.IsFreed = Own.IsFreed ? M.Terms.either(Own.IsFreed, When) : When;
}

void release(Machine &M, const EffectCall &E) {
  if (M.side() == Side::Device || E.subject().isNull())
    return;
  // The host's own heap is other tools' business, and the wrong function has a
  // rule of its own.
  if (E.Is.In == Memory::HostHeap) {
    Value Given = E.subject();
    for (const Value &Option : Given.options())
      if (Option.target() && Option.Target->IsOwned)
        markFreed(M, *Option.Target, nullptr, nullptr);
    return;
  }
  Value Pointer = M.Reads.asAddress(E.subject());
  const Step *At = stepsToHere(
      M, E.Is.IsInContainer ? Name(E.Callee.Spelling.str().rsplit("::").first)
                            : E.Callee.Spelling);
  for (const Value &Option : Pointer.options()) {
    const Region *R = Option.target();
    if (!R || !R->Index || R->isPageable() || R->Variable)
      continue;
    if (!R->IsOwned && R->Base)
      M.FreedOfOthers.push_back(R);
    // The wrong function fails, and has a rule of its own.
    bool Succeeds = Option.isAtStart() &&
                    (R->In == Memory::Unknown ||
                     (R->In == Memory::Pinned) == (E.Is.In == Memory::Pinned));
    markFreed(M, *R,
              !Succeeds                               ? nullptr
              : !Pointer.is(Value::Kind::PointsToSet) ? M.Terms.One
              : Pointer.HasExactGuards                ? Option.Guard
                                                      : nullptr,
              At);
  }
}

void resetDevice(Machine &M, const EffectCall &E) {
  // Which device or context a buffer is on is not followed.
  bool IsOfAll = !E.Is.has(Operand::Value) && !M.HasSetDevice;
  const Step *At = stepsToHere(M, E.Callee.Spelling);
  for (const Region *Each : M.Owned)
    if (const Term *IsHeld = M.Regions.contentsOf(*Each).Life.IsHeld;
        IsHeld && IsHeld != M.Terms.Zero)
      markFreed(M, *Each, IsOfAll && !Each->MayOutliveReset ? IsHeld : nullptr,
                At);
}

void reviveGraphMemory(Machine &M) {
  for (const Region *Each : M.FreedOfOthers)
    if (M.Regions.contentsOf(*Each).Life.IsFreed)
      M.Regions.edit(*Each).Life = {.MayBeFreed = true};
}

Lifetime join(TermPool &Terms, const Term *IsFirst, const Lifetime &First,
              const Lifetime &Second) {
  auto Either = [&](const Term *A, const Term *B) {
    return A == B
               ? A
               : Terms.select(IsFirst, A ? A : Terms.Zero, B ? B : Terms.Zero);
  };
  return {Either(First.IsHeld, Second.IsHeld),
          Either(First.IsFreed, Second.IsFreed),
          First.FreedAt ? First.FreedAt : Second.FreedAt,
          First.MayBeFreed || Second.MayBeFreed};
}

namespace {

/// All that the program can still come to.
class Reachable {
public:
  Reachable(Machine &M, bool Returns) : M(M) {
    const Frame &Top = *M.Stack.Top;
    if (Returns)
      add(M.Now.Locals[Top.code().LocalCount]);
    else
      addLocals(M.Now.Locals);
    for (const Frame *F = &Top; F; F = F->Caller) {
      addLocals(*F->CallersLocals);
      if (F->Given->Result)
        add(*F->Given->Result);
      if (F != &Top)
        llvm::for_each(F->Registers, [&](const Value &V) { add(V); });
      if (F != &Top || !Returns)
        llvm::for_each(F->Slots, [&](const Region *R) { add(*R); });
    }
    M.Now.Memory.forEachDifference(Store(), [&](size_t Index) {
      ++M.LeakEffort;
      const Region &R = M.Regions.regionAt(Index);
      if (R.Variable || R.Base || R.IsHandedOut || R.HasDestructors)
        add(R);
    });
    while (!Pending.empty())
      M.Regions.contentsOf(*Pending.pop_back_val())
          .forEachValue([&](const Value &V) { add(V); });
  }

  bool contains(const Region &R) const { return Seen.contains(&R); }

private:
  void add(const Region &R) {
    if (R.Index && Seen.insert(&R).second)
      Pending.push_back(&R);
  }

  void add(const Value &V) {
    ++M.LeakEffort;
    for (const Value &Option : V.options())
      if (Option.target())
        add(*Option.Target);
  }

  void addLocals(const PersistentArray<Value> &Locals) {
    Locals.forEachDifference({}, [&](size_t Index) { add(Locals[Index]); });
  }

  Machine &M;
  llvm::SmallPtrSet<const Region *, 32> Seen;
  SmallVector<const Region *, 32> Pending;
};

} // namespace

/// Whether \p Made, which is lost here, is so whatever unseen code answers. In
/// `if (!succeeded(cudaMalloc(&p, n))) return;` either side may be the one on
/// which the allocation has failed, so both have to lose it.
static bool isLostEitherWay(Machine &M, const Region &Made) {
  auto IsUnseen = [](const Term &V) {
    return V.has(FreeVariable::Kind::Unknown) &&
           V.Variable->Why.Is == Reason::UnseenCode;
  };
  SmallVector<const Term *> Answers;
  for (const Assumption *Each :
       assumptionsOf(M.Now.Path, lengthOf(commonPrefix(Made.Born, M.Now.Path))))
    if (Each->K != Assumption::Kind::Given && Each->MayGuard &&
        findVariable(Each->Holds, IsUnseen))
      Answers.push_back(Each->Holds);
  const Term *&When = M.LostIf[&Made];
  When = M.Terms.either(When ? When : M.Terms.Zero, M.Terms.all(Answers));
  return M.Solver.decide(Made.Born, When) == true;
}

/// Why pointers to \p R are not all followed, if they are not.
static std::optional<Reason> whyUntracked(const Region &R,
                                          const Lifetime &Own) {
  if (R.IsHandedOut)
    return Reason::UnseenCode;
  if (R.IsInspected)
    return Reason::Arithmetic;
  if (R.StandsForMany)
    return Reason::Loop;
  return Own.MayBeFreed ? std::optional(Reason::Element) : std::nullopt;
}

void findLost(Machine &M, uint32_t Since, bool Returns) {
  if (M.Owned.empty() || M.Owned.back()->Serial <= Since ||
      M.side() == Side::Device || !M.Stack.Top->isProjectCode() ||
      M.LeakEffort > MaxLeakEffort)
    return;
  std::optional<Reachable> Alive;
  M.LeakEffort += std::ssize(M.Owned);
  for (Region *Each : M.Owned) {
    const Lifetime &Own = M.Regions.contentsOf(*Each).Life;
    if (!Own.IsHeld || Own.IsHeld == M.Terms.Zero || M.Lost.contains(Each))
      continue;
    if (std::optional<Reason> Why = whyUntracked(*Each, Own)) {
      Each->LeakUnknown = Why;
      continue;
    }
    if (!Alive)
      Alive.emplace(M, Returns);
    if (Alive->contains(*Each) ||
        M.Solver.decide(M.Now.Path, Own.IsHeld) == false)
      continue;
    if (Returns && !isLostEitherWay(M, *Each)) {
      Each->LeakUnknown = Reason::Branch;
      M.Regions.edit(*Each).Life.IsHeld = nullptr;
      continue;
    }
    M.Lost.insert(Each);
    M.Log.onRollback([&M, Each] { M.Lost.erase(Each); });
    M.Env.onLost(*Each, Returns);
  }
  // That was the last search. Other paths may still hold what this has freed.
  if (M.LeakEffort > MaxLeakEffort)
    for (Region *Each : M.Owned)
      Each->LeakUnknown = Reason::Budget;
}

} // namespace culint
