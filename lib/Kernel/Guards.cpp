#include "Kernel/Guards.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <functional>

namespace culint {

using Kind = Term::Kind;

GuardKind worstOf(ArrayRef<Guard> Guards) {
  GuardKind Worst = GuardKind::Uniform;
  for (const Guard &Each : Guards)
    Worst = std::max(Worst, Each.K);
  return Worst;
}

GuardClassifier::GuardClassifier(const KernelSummary &Kernel) {
  DenseSet<PathCondition> Seen;
  for (const ThreadEvent &Each : Kernel.Events)
    for (PathCondition At = Each.isBlockBarrier() ? Each.Path : nullptr;
         lengthOf(At) > lengthOf(Kernel.Run->Path) && Seen.insert(At).second;
         At = At->Previous)
      if (const Term *Holds = LaneEvaluator::conditionOf(*At))
        findVariable(Holds, [&](const Term &V) {
          if (!V.varies(ByThread))
            Uniform.insert(&V);
          return false;
        });
}

bool GuardClassifier::isUnclear(const LaneEvaluator &Block,
                                const Term &Variable,
                                const Iteration *In) const {
  // What each block reads or votes for itself is its data.
  if (Block.IsAcrossBlocks && Variable.hasOpaque() &&
      Block.Kernel.isOwn(Variable) &&
      (Variable.varies(Unclear | ByBlock) ||
       Variable.Variable->Why.Is == Reason::OtherThread) &&
      !Variable.varies(ByData))
    return true;
  In = iterationFor(In, Variable.Id);
  bool HasEnded = Variable.has(FreeVariable::Kind::Iteration) &&
                  Block.Kernel.isOwn(Variable) &&
                  (!In || In->Counter != &Variable);
  return (HasEnded || Variable.varies(Unclear)) && !Uniform.contains(&Variable);
}

/// Whether a thread's index only goes into \p T by a known factor.
static bool isLinearInThread(LaneEvaluator &Block, const Term *T,
                             const Iteration *In) {
  if (!T->varies(ByThread) || Block.valueOf(T, In).isKnown())
    return true;
  return (T->is(Kind::Sum) || T->is(Kind::Wrap) || T->is(Kind::Product) ||
          T->is(BinaryOperator::Minimum) || T->is(BinaryOperator::Maximum) ||
          (T->is(BinaryOperator::Divide) && T->Operands[1]->isConstant())) &&
         llvm::all_of(T->Operands, [&](const Term *Each) {
           return isLinearInThread(Block, Each, In);
         });
}

GuardKind GuardClassifier::kindOf(LaneEvaluator &Block, const Term *Holds,
                                  const Iteration *In) const {
  auto Classify = [&](auto &Self, const Term *T, bool IsNegated) -> GuardKind {
    if (LaneTruth Known = Block.truthOf(T, In); Known.Sure == Known.Possible)
      return GuardKind::Uniform;
    GuardKind Worst = GuardKind::Uniform;
    if (!T->is(Kind::Within)) {
      for (const Term *Each : T->Operands)
        Worst =
            std::max(Worst, Self(Self, Each, IsNegated != T->is(Kind::Not)));
      return Worst;
    }
    if (T->varies(Polled))
      return GuardKind::Signal;
    if (findVariable(T, [&](const Term &V) { return isUnclear(Block, V, In); }))
      Worst = GuardKind::Unclear;
    else if (T->varies(ByData))
      Worst = GuardKind::Data;
    else if (T->varies(ByThread))
      Worst = isLinearInThread(Block, T->Operands[0], In) ? GuardKind::Limit
                                                          : GuardKind::Pick;
    // A truth that is kept as a number is compared with zero, whatever it
    // tests.
    bool IsEquality =
        !IsNegated && T->limits().isPoint() &&
        !(T->Operands[0]->is(Kind::Variable) && T->Operands[0]->Range.Max == 1);
    bool Differs = Worst != GuardKind::Uniform ||
                   (Block.IsAcrossBlocks && T->varies(ByBlock));
    return IsEquality && Differs ? GuardKind::Pick : Worst;
  };
  return Classify(Classify, Holds, /*IsNegated=*/false);
}

/// As `keys[t] <= x && x < keys[t + 1]`, which picks one thread as `==` would.
static bool encloseOneValue(const Guard &A, const Guard &B) {
  auto IsOfData = [](const Guard &Each) {
    return Each.K >= GuardKind::Data && Each.K <= GuardKind::Pick;
  };
  if (!IsOfData(A) || !IsOfData(B) || &A == &B)
    return false;
  // With a constant `x`, one's limit is where the other's ends.
  if (A.Holds->is(Kind::Within) && B.Holds->is(Kind::Within) &&
      A.Holds->Operands[0] != B.Holds->Operands[0] &&
      magnitude(A.Holds->limits().Max - B.Holds->limits().Min) <= 1)
    return true;
  return findVariable(A.Holds, [&](const Term &V) {
    return !V.varies(ByThread) &&
           V.Variable->K != FreeVariable::Kind::Coordinate &&
           V.Variable->K != FreeVariable::Kind::Iteration &&
           mentions(B.Holds, &V);
  });
}

GuardList GuardClassifier::undecided(LaneEvaluator &Block, const Occurrence &At,
                                     ThreadId Thread) const {
  GuardList All;
  for (const Assumption *Each : Block.Kernel.guardsOf(At.Event->Path)) {
    if (Block.reach(Each, At.In).Sure[Thread])
      break;
    const Term *Holds = LaneEvaluator::conditionOf(*Each);
    if (!Holds)
      continue;
    const Iteration *In = iterationFor(At.In, Holds->Newest);
    auto [Own, IsNew] = Known.try_emplace({&Block, Holds, In});
    if (IsNew)
      Own->second = {Block.truthOf(Holds, In).Sure, kindOf(Block, Holds, In)};
    if (auto &[Sure, Kind] = Own->second; !Sure[Thread])
      All.push_back({Each, Holds, In, Kind});
  }
  for (Guard &Each : All)
    if (llvm::any_of(All, std::bind_front(encloseOneValue, std::cref(Each))))
      Each.K = GuardKind::Pick;
  return All;
}

} // namespace culint
