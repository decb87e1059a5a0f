#include "Threads/Presence.h"

#include <numeric>

namespace culint {

Presences::Presences(Forms &Numbers) : Numbers(Numbers) {
  All = of(Numbers.Terms.All);
  None = of(Numbers.Terms.None);
}

const Presence *Presences::of(const ThreadMask *Threads) {
  const Presence *&Known = Leaves[Threads];
  if (!Known)
    Known = new (Arena) Presence{.Threads = Threads,
                                 .IsUniform = Threads == Numbers.Terms.All ||
                                              Threads == Numbers.Terms.None};
  return Known;
}

const Presence *Presences::choose(const Condition *If, const Presence *Then,
                                  const Presence *Else) {
  if (Then == Else)
    return Then;
  const Presence *&Known = Nodes[{If, Then, Else}];
  if (Known)
    return Known;
  const ThreadMask *Threads = Then == None ? Else->Threads : Then->Threads;
  if (Else != None && Threads != Else->Threads)
    Threads = Numbers.Terms.keep(*Threads | *Else->Threads);
  return Known = new (Arena)
             Presence{If, Then, Else, Threads,
                      If->isUniform() && Then->IsUniform && Else->IsUniform};
}

const Presence *Presences::combine(Operation How, const Presence *A,
                                   const Presence *B) {
  if (How == Operation::Without) {
    if (A == B || A == None || B == All || B == None)
      return B == None ? A : None;
  } else {
    const Presence *Neutral = How == Operation::Both ? All : None;
    if (A == B || A == Neutral || B == Neutral)
      return A == Neutral ? B : A;
    if (const Presence *Absorbs = How == Operation::Both ? None : All;
        A == Absorbs || B == Absorbs)
      return Absorbs;
  }
  if (const Presence *Known = Results.lookup({How, A, B}))
    return Known;
  const Condition *If =
      !B->If || (A->If && A->If->Number > B->If->Number) ? A->If : B->If;
  const Presence *Result = nullptr;
  if (If) {
    const Presence *Then =
        combine(How, A->If == If ? A->Then : A, B->If == If ? B->Then : B);
    Result = choose(
        If, Then,
        combine(How, A->If == If ? A->Else : A, B->If == If ? B->Else : B));
  } else {
    const ThreadMask &X = *A->Threads, &Y = *B->Threads;
    Result = of(How == Operation::Both     ? X & Y
                : How == Operation::Either ? X | Y
                                           : X & ~Y);
  }
  return Results[{How, A, B}] = Result;
}

const Presence *Presences::whenAnyIn(const Presence *A) {
  if (A->IsUniform || !A->If)
    return A->IsUniform ? A : All;
  if (const Presence *Known = Results.lookup({Operation::WhenAny, A, A}))
    return Known;
  const Presence *Then = whenAnyIn(A->Then), *Else = whenAnyIn(A->Else);
  const Presence *Result =
      A->If->isUniform() ? choose(A->If, Then, Else) : either(Then, Else);
  return Results[{Operation::WhenAny, A, A}] = Result;
}

const Presence *Presences::test(Condition New) {
  New.Number = ++ConditionCount;
  return choose(new (Arena) Condition(New), All, None);
}

const Presence *Presences::compare(const Form &Difference, bool IsEquality) {
  ThreadTerms &Terms = Numbers.Terms;
  if (!Difference.is(Form::Kind::Affine))
    return test({.K = Difference.is(Form::Kind::Data) ? Condition::Kind::Data
                                                      : Condition::Kind::Opaque,
                 .IsEquality = IsEquality,
                 .Rest = {0, Difference.Known.Term}});
  Exact Rest = Difference.Known;
  if (!Difference.Uniform)
    return of(Terms.whereNotZero(
        Terms.compute(IsEquality ? BinaryOperator::Equal : BinaryOperator::Less,
                      Rest, {}, {})));
  Interval Range = Difference.range();
  if (Range.Most < 0 || Range.Least >= (IsEquality ? 1 : 0))
    return Range.Most < 0 && !IsEquality ? All : None;

  // `a < b` and `b <= a` are two sides of one condition.
  int64_t Scale = Difference.Uniform->Divisor;
  const UniformSum *Uniform = Numbers.divide(Difference.Uniform, Scale);
  bool IsOpposite = Scale < 0 && !IsEquality;
  if (Scale < 0)
    Rest = Terms.add({IsOpposite ? -1 : 0}, Rest, -1);
  Scale = std::abs(Scale);
  // A limit that lies between two blocks is the same for all threads of each.
  if (Interval Spread = Rest.range();
      !IsEquality && llvm::divideFloorSigned(Spread.Least, Scale) ==
                         llvm::divideFloorSigned(Spread.Most, Scale))
    Rest = {llvm::divideFloorSigned(Spread.Least, std::exchange(Scale, 1))};
  const Presence *&Known =
      Tests[{Uniform, IsEquality ? -Scale : Scale, Rest.Term, Rest.Constant}];
  if (!Known)
    Known = test({Condition::Kind::Affine, IsEquality, Uniform, Scale, Rest});
  return IsOpposite ? without(All, Known) : Known;
}

const Presence *Presences::whereNotZero(const Form &Value) {
  if (Value.is(Form::Kind::Truth) || Value.Base)
    return Value.Base ? All : Value.Holds;
  return Value.isExact() ? of(Numbers.Terms.whereNotZero(Value.Known))
                         : without(All, compare(Value, /*IsEquality=*/true));
}

namespace {

/// Searches the ways down the diagrams for one that no condition contradicts.
class Prover {
public:
  bool prove(ArrayRef<Claim> Claims) {
    if (!Claims.empty())
      return walk(Claims.front().In, Claims);
    // A test of a remainder bears on the choices before it too.
    return llvm::all_of(Chosen,
                        [&](const Choice &Each) { return isPossible(Each); });
  }

private:
  struct Choice {
    const Condition *If;
    /// Of the condition's Rest, in the thread that chose.
    int64_t Rest;
    bool Holds;
  };

  static Trust trustFor(const Condition &If) {
    if (If.K == Condition::Kind::Affine)
      return If.isUniform() || If.Uniform->HasIndex ? Trust::Grid
                                                    : Trust::Limits;
    return !If.IsEquality                  ? Trust::Orderings
           : If.K == Condition::Kind::Data ? Trust::Data
                                           : Trust::Anything;
  }

  bool walk(const Presence *At, ArrayRef<Claim> Claims) {
    const Claim &Own = Claims.front();
    if (!(*At->Threads)[Own.Thread] || --StepsLeft < 0)
      return false;
    if (!At->If)
      return prove(Claims.drop_front());
    if (trustFor(*At->If) > Own.Given)
      return false;
    for (bool Holds : {true, false}) {
      Chosen.push_back({At->If, At->If->Rest.in(Own.Thread), Holds});
      if (isPossible(Chosen.back()) &&
          walk(Holds ? At->Then : At->Else, Claims))
        return true;
      Chosen.pop_back();
    }
    return false;
  }

  /// What \p Sum is a multiple of, given the remainders that are zero.
  int64_t stepOf(const UniformSum &Sum) const {
    int64_t Step = 0;
    for (size_t I = 0; I != Sum.Terms.size(); I += 2) {
      int64_t Modulus = 1;
      for (const auto &[If, Rest, Holds] : Chosen)
        if (const UniformSum *Of =
                If->Uniform ? If->Uniform->Dividend : nullptr;
            Of && Of->Terms.equals({Sum.Terms[I], 1}) && Holds &&
            Rest == (If->IsEquality ? 0 : -1))
          Modulus = std::max(Modulus, If->Uniform->Modulus);
      Step = std::gcd(
          Step, std::clamp<int64_t>(Sum.Terms[I + 1], INT32_MIN, INT32_MAX) *
                    Modulus);
    }
    return Step;
  }

  /// Whether \p Last agrees with all other choices about the same unknowns.
  bool isPossible(const Choice &Last) const {
    const UniformSum *Uniform = Last.If->Uniform;
    if (!Uniform)
      return llvm::all_of(Chosen, [&](const Choice &Each) {
        return Each.If != Last.If || Each.Rest != Last.Rest ||
               Each.Holds == Last.Holds;
      });
    auto [Least, Most] = Uniform->Range;
    SmallVector<int64_t, 4> Excluded;
    for (const auto &[If, Rest, Holds] : Chosen) {
      if (If->Uniform != Uniform)
        continue;
      // The least value at which the whole is not negative.
      int64_t Turn = llvm::divideCeilSigned(
          -std::clamp(Rest, -Interval::Far, Interval::Far), If->Scale);
      if (!If->IsEquality && Holds)
        Most = std::min(Most, Turn - 1);
      else if (!If->IsEquality)
        Least = std::max(Least, Turn);
      else if (Holds && Rest % If->Scale != 0)
        return false;
      else if (Holds)
        std::tie(Least, Most) =
            std::pair(std::max(Least, Turn), std::min(Most, Turn));
      else if (Rest % If->Scale == 0)
        Excluded.push_back(Turn);
    }
    int64_t Step = stepOf(*Uniform);
    Least = llvm::divideCeilSigned(Least, Step) * Step;
    while (Least <= Most && llvm::is_contained(Excluded, Least))
      Least += Step;
    return Least <= Most;
  }

  SmallVector<Choice, 16> Chosen;
  int StepsLeft = 400;
};

} // namespace

bool canHold(ArrayRef<Claim> Claims) { return Prover().prove(Claims); }

std::optional<ThreadId> findThread(const Presence *In, const ThreadMask &Among,
                                   Trust Given) {
  ThreadMask Left = Among & *In->Threads;
  // If these are kept out, the others will be too.
  unsigned Tries = 2 * WarpSize;
  for (ThreadId Thread = 0; Tries != 0 && Thread != Left.size(); ++Thread)
    if (Left[Thread]) {
      if (canHold({{Thread, In, Given}}))
        return Thread;
      --Tries;
    }
  return std::nullopt;
}

} // namespace culint
