// The least input with which a number passes a limit.
//
// Halving intervals would take too long at these sizes. So all sizes are
// doubled until the thread that goes furthest passes the limit, and then each
// is taken back for as long as that thread still does.

#include "Kernel/LimitSearch.h"

#include "Exec/ValuePool.h"
#include "Kernel/Grid.h"
#include "Kernel/InputSearch.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using Kind = Term::Kind;
using VariableKind = FreeVariable::Kind;

static constexpr Wide MaxSize = Wide{1} << 40, OrdinarySize = 64;
static constexpr unsigned MaxArms = 24, MaxExpansions = 64;

namespace {

/// What a search may let grow, beside the sizes that the code asks for.
enum class Freedom : uint8_t {
  None,
  /// One more dimension of each tensor; and with that, an index from memory.
  Dimension,
  Datum,
};

class GrowthSearch {
public:
  GrowthSearch(TermPool &Terms, const LimitFault &Fault, Freedom Takes)
      : Terms(Terms), Fault(Fault), Takes(Takes), Amount(Fault.Amount),
        Reach(Fault.Reach), Extent(Fault.Extent), Allocated(Fault.Allocated) {}

  Breach run() {
    Reached.addPath(Fault.Path);
    for (const Term *Each : Fault.Given)
      Reached.add(Each);
    chooseArms();
    // What wraps with each datum at 0 does so with any index.
    while (const Term *Data = findVariable(Amount, [&](const Term &V) {
             return V.has(VariableKind::Data) && &V != Datum;
           })) {
      HasData = HasGuessed = true;
      if (Takes == Freedom::Datum && !Datum)
        Reached.Chosen[Datum = Data] = Data->Range.meet({0, MaxDimension});
      else
        define(Data, Terms.Zero);
    }
    // Truths with the datum or a chosen way in them may now be decided.
    for (const Term *Each : std::exchange(Reached.Possible, {}))
      Reached.add(Each);
    if (Datum && !Extent->hasOpaque())
      Reached.add(Terms.lessOrEqual(Reach, Extent));
    if (const Term *Opaque = findVariable(Amount, [&](const Term &V) {
          return !V.has(VariableKind::Input) && !Reached.Chosen.contains(&V);
        }))
      return {Breach::Kind::Unknown, Opaque->Variable->Why};

    settleInputs();
    eliminateEqualSizes();
    if (Solution::Kind Start = findStart(); Start != Solution::Kind::Found)
      return giveUp(Start == Solution::Kind::Impossible);
    Box Start = Inputs;
    if (!grow(Sizes) &&
        (Sizes.size() == 1 || llvm::none_of(Sizes, [&](const Term *Size) {
           Inputs = Start;
           return grow(Size);
         })))
      return giveUp(HasEvaluated);
    shrink(Start);
    rebalance();
    refine();
    Breach Found = toBreach(Start);
    // Then no size is to blame, but a loop that is taken to run too long.
    if (Found.Deciding.empty())
      return {Breach::Kind::Unknown, {Reason::Loop}};
    return unlessGuarded(Reached, Amount, std::move(Found));
  }

private:
  /// Nothing is known of the ways and the data that were not chosen.
  Breach giveUp(bool IsSafe) const {
    return {IsSafe && !HasGuessed ? Breach::Kind::Safe : Breach::Kind::Unknown,
            {Reason::Undecided}};
  }

  void forEachTerm(function_ref<void(const Term *&)> Visit) {
    for (const Term *&Each : llvm::concat<const Term *>(
             Reached.Required, Reached.Possible, Allocated))
      Visit(Each);
    for (const Term **Each : {&Amount, &Reach, &Extent})
      if (*Each)
        Visit(*Each);
  }

  void define(const Term *Variable, const Term *As) {
    forEachTerm([&](const Term *&Each) {
      Each = Terms.substitute(Each, Variable, As);
    });
    Defined.emplace_back(Variable, As);
  }

  /// Of `argc > 1 ? atoi(argv[1]) : 1000`, only the first can grow. So where a
  /// branch that has nothing to do with sizes picks one, its way is chosen.
  void chooseArms() {
    for (unsigned Left = MaxArms; Left != 0; --Left) {
      const Term *Choice = findChoice(Amount);
      for (const Term *Each :
           llvm::concat<const Term *>(Reached.Required, Reached.Possible))
        if (!Choice && isRunning(Each))
          Choice = findChoice(Each);
      if (!Choice)
        return;
      auto Rank = [](const Term *Arm) {
        return std::tuple(!Arm->IsOpenEnded, !Arm->has(VariableKind::Input),
                          Arm->Size);
      };
      const Term *If = Choice->Operands[0];
      bool IsFirst = Rank(Choice->Operands[1]) <= Rank(Choice->Operands[2]);
      const Term *Taken = IsFirst ? If : Terms.negate(If);
      Expanded.clear();
      forEachTerm(
          [&](const Term *&Each) { Each = withWay(Each, If, IsFirst); });
      Reached.Possible.push_back(Taken);
      Ways.push_back(Taken);
      collectVariables(If, Switches);
      HasGuessed |= If->hasOpaque();
    }
  }

  /// \p T, if \p If is as \p Holds says. What was too large for a term may then
  /// fit.
  const Term *withWay(const Term *T, const Term *If, bool Holds) {
    return Terms.rewrite(T, [&](const Term *Part) -> const Term * {
      if (Part == If)
        return Terms.constant(Holds);
      const Term *Whole =
          Part->is(Kind::Variable) ? Part->Variable->Unabridged : nullptr;
      if (!Whole)
        return (Part->Mask & If->Mask) == 0 && !Part->has(VariableKind::Unknown)
                   ? Part
                   : nullptr;
      if (!Expanded.contains(Part)) {
        const Term *New =
            Expanded.size() < MaxExpansions ? withWay(Whole, If, Holds) : Whole;
        Expanded[Part] = New == Whole ? Part : New;
      }
      return Expanded[Part];
    });
  }

  /// The outermost such choice in \p T; null if there is none.
  static const Term *findChoice(const Term *T, unsigned Depth = 0) {
    if (T->is(Kind::Variable) && T->Variable->Unabridged && Depth < 2)
      return findChoice(T->Variable->Unabridged, Depth + 1);
    if (T->is(Kind::Select) && !T->Operands[0]->has(VariableKind::Data) &&
        !findVariable(T->Operands[0],
                      [](const Term &V) { return isRunning(&V); }) &&
        (T->Operands[0]->has(VariableKind::Unknown)
             ? !mayTestLargeSize(T->Operands[0])
             : T->Operands[1]->IsOpenEnded != T->Operands[2]->IsOpenEnded &&
                   sizesIn(T->Operands[0]).empty()))
      return T;
    for (const Term *Each : T->Operands)
      if (const Term *Found = Each->Size > 3 || Each->hasOpaque()
                                  ? findChoice(Each, Depth)
                                  : nullptr)
        return Found;
    return nullptr;
  }

  /// The device is a common one, and a tensor has no more dimensions than it
  /// needs.
  void settleInputs() {
    SmallVector<const Term *> All;
    forEachTerm([&](const Term *&Each) { collectVariables(Each, All); });
    llvm::SmallPtrSet<const Term *, 4> Freed;
    for (const Term *V : All)
      if (V->Variable->IsImplied && V->has(VariableKind::Input) &&
          !(Takes != Freedom::None && mentions(Amount, V) &&
            Freed.insert(V->Variable->Owner).second))
        define(V, Terms.One);
      else if (V->Variable->Usual && !V->IsOpenEnded &&
               !llvm::is_contained(Switches, V))
        define(V, Terms.constant(*V->Variable->Usual));
  }

  static bool isSize(const Term *T) {
    return T->is(Kind::Variable) && !sizesIn(T, /*WithImplied=*/true).empty();
  }

  /// After a check of `a == b * c`, `a` grows as the others do.
  void eliminateEqualSizes() {
    for (const Term *const &Truth : Reached.Required) {
      if (!Truth->is(Kind::Within) || !Truth->limits().isPoint() ||
          isRunning(Truth))
        continue;
      const Term *Zero = Terms.add(Truth->Operands[0], -Truth->limits().Min);
      Polynomial Parts(Zero);
      for (auto [Size, Factor] : llvm::reverse(Parts.Addends)) {
        const Term *As = Terms.add(Size, Zero, -Factor);
        if (magnitude(Factor) != 1 || !isSize(Size) || mentions(As, Size))
          continue;
        define(Size, As);
        break;
      }
    }
  }

  /// Finds the least inputs that come to the place at all.
  Solution::Kind findStart() {
    SmallVector<const Term *> Bearing;
    collectVariables(Amount, Bearing);
    for (const Term *Each : {Reach, Extent})
      if (Each)
        collectVariables(Each, Bearing);
    for (const Term *Each : Reached.Required)
      if (isRunning(Each) || (Datum && mentions(Each, Datum)))
        collectVariables(Each, Bearing);
    // Sizes that a check relates to those may have to grow with them.
    for (const Term *Each : Reached.Required)
      if (findVariable(Each, [&](const Term &V) {
            return isSize(&V) && llvm::is_contained(Bearing, &V);
          }))
        collectVariables(Each, Bearing);
    llvm::copy_if(Bearing, std::back_inserter(Sizes), isSize);
    llvm::sort(Sizes,
               [](const Term *A, const Term *B) { return A->Id < B->Id; });

    solveUnrelated(Bearing);
    Query Q = Reached;
    Q.Possible.clear();
    llvm::copy_if(Reached.Possible, std::back_inserter(Q.Possible),
                  [](const Term *Each) { return Each->Size < 32; });
    Q.chooseInputs();
    for (const Term *V : Bearing)
      if (isSize(V))
        Q.Chosen[V] = V->Range.meet({1, maxOf(V)});
      else if (V->has(VariableKind::Input))
        Q.Chosen.insert({V, V->Range.meet({0, UINT32_MAX})});
    Solution Least = solve(Q);
    for (auto [V, Range] : Least ? Least.Values : Q.Chosen)
      if (V->has(VariableKind::Input))
        Inputs[V] = Bounds::exactly(Range.Min);
    return Least.K == Solution::Kind::Undecided && guessStart()
               ? Solution::Kind::Found
               : Least.K;
  }

  /// Intervals say little of `a / b % 32 == 0`, but powers of two often pass.
  bool guessStart() {
    constexpr Wide MaxGuess = 1024;
    auto Refusals = [&] {
      return llvm::count_if(Reached.Required, [&](const Term *Each) {
        Bounds Holds = evaluate(Each, Inputs);
        return (isRunning(Each) ? Holds.Max : Holds.Min) == 0;
      });
    };
    ptrdiff_t Left = Refusals();
    for (ptrdiff_t Before = Left + 1;
         Left != 0 && std::exchange(Before, Left) != Left;)
      for (const Term *Size : Sizes)
        for (Wide Guess = 2; Guess <= MaxGuess; Guess *= 2)
          if (trySize(Size, Guess, [&] { return Refusals() < Left; }))
            Left = Refusals();
    return Left == 0;
  }

  /// A real program checks much on its way that has nothing to do with \p
  /// Related. Those truths are solved apart, in groups that share inputs, and
  /// only once.
  void solveUnrelated(ArrayRef<const Term *> Related) {
    SmallVector<const Term *, 8> Rest = std::move(Reached.Required);
    auto TakeGroup = [&](SmallVector<const Term *> Variables) {
      SmallVector<const Term *, 8> Group;
      for (size_t Before = Rest.size() + 1;
           std::exchange(Before, Rest.size()) != Rest.size();)
        llvm::erase_if(Rest, [&](const Term *Each) {
          if (!Each->isConstant() && !findVariable(Each, [&](const Term &V) {
                return llvm::is_contained(Variables, &V);
              }))
            return false;
          collectVariables(Each, Variables);
          Group.push_back(Each);
          return true;
        });
      return Group;
    };
    SmallVector<const Term *> Own(Related);
    llvm::append_range(Own, llvm::make_first_range(Reached.Chosen));
    Reached.Required = TakeGroup(Own);
    while (!Rest.empty()) {
      Own.clear();
      collectVariables(Rest.front(), Own);
      Query Apart{.Required = TakeGroup(Own)};
      Apart.chooseInputs();
      Query Usual = Apart;
      Usual.useDefaults();
      Solution Found = solve(Usual);
      for (const Box::Entry &Each : Found ? Found.Values : solve(Apart).Values)
        Unrelated.insert(Each);
    }
  }

  static Wide maxOf(const Term *Size) {
    return std::min(withHeadroom(Size->Range.Max),
                    Size->Variable->IsInnerDimension ? MaxDimension : MaxSize);
  }

  /// Whether the host's checks let the current inputs through.
  bool isAdmitted() const {
    return llvm::none_of(Reached.Required, [&](const Term *Each) {
      return evaluate(Each, Inputs).Max == 0;
    });
  }

  Solution furthest(const Term *Of) {
    Query Q = Reached;
    Q.Chosen = Inputs;
    for (const Box::Entry &Each : Reached.Chosen)
      Q.Chosen.insert(Each);
    return maximise(Q, Of);
  }

  /// The most that \p Of comes to with the current inputs; zero if no thread
  /// comes.
  Wide maximumOf(const Term *Of) {
    Solution Found = furthest(Of);
    return Found ? evaluate(Of, Found.Values).Min : 0;
  }

  bool passes() {
    Wide Max = maximumOf(Amount);
    HasEvaluated |= Max != 0;
    return Max > Fault.Limit;
  }

  /// Sets \p Size to \p Value, unless \p Holds is then false.
  bool trySize(const Term *Size, Wide Value, function_ref<bool()> Holds) {
    Bounds Old = std::exchange(Inputs[Size], Bounds::exactly(Value));
    if (Old.Min != Value && Holds())
      return true;
    Inputs[Size] = Old;
    return false;
  }

  bool grow(ArrayRef<const Term *> Growing) {
    auto Times = [&](const Term *Size, Wide Factor) {
      return std::min(Inputs[Size].Min * Factor, maxOf(Size));
    };
    for (bool HasGrown = true; std::exchange(HasGrown, false);) {
      if (passes())
        return true;
      Box Before = Inputs;
      for (const Term *Size : Growing) {
        Wide Next = Times(Size, 4);
        HasGrown |=
            std::exchange(Inputs[Size], Bounds::exactly(Next)).Min != Next;
      }
      if (isAdmitted())
        continue;
      Inputs = Before;
      HasGrown = false;
      for (const Term *Size : Growing)
        for (unsigned Times2 = 0; Times2 != 2; ++Times2)
          HasGrown |=
              trySize(Size, Times(Size, 2), [&] { return isAdmitted(); });
    }
    return false;
  }

  void shrink(const Box &Start) {
    auto Passes = [&] { return passes(); };
    for (const Term *Size : llvm::reverse(Sizes))
      trySize(Size, Start.rangeOf(Size).Min, Passes);
    for (bool HasShrunk = true; std::exchange(HasShrunk, false);)
      for (const Term *Size : Sizes) {
        // From the top of a type, the next power of two.
        Wide Half =
            llvm::bit_floor(static_cast<uint64_t>(Inputs[Size].Min - 1));
        HasShrunk |=
            Half >= Start.rangeOf(Size).Min && trySize(Size, Half, Passes);
      }
  }

  /// Memory may grow faster with one size than with another, so it trades them.
  void rebalance() {
    for (Wide Bytes = bytes(), Before = Bytes + 1;
         Bytes > Fault.MaxBytes && Bytes < Before;) {
      Before = Bytes;
      for (const Term *Less : Sizes)
        for (const Term *More : Sizes)
          if (Less != More && Inputs[Less].Min > 1 && Bytes > Fault.MaxBytes &&
              2 * Inputs[More].Min <= maxOf(More) && bearsOnAmount(More))
            trySize(Less, Inputs[Less].Min / 2, [&] {
              return trySize(More, 2 * Inputs[More].Min, [&] {
                Wide Now = passes() ? bytes() : Bytes;
                return Now < Bytes / 10 * 9 && (Bytes = Now) != 0;
              });
            });
    }
  }

  /// Takes the largest size down from its power of two.
  void refine() {
    SmallVector<const Term *> Own;
    llvm::copy_if(Sizes, std::back_inserter(Own),
                  [&](const Term *Size) { return bearsOnAmount(Size); });
    if (Own.empty())
      return;
    auto Passes = [&] { return passes(); };
    const Term *Largest =
        *llvm::max_element(Own, [&](const Term *A, const Term *B) {
          return Inputs[A].Min < Inputs[B].Min;
        });
    for (Wide Less =
             llvm::bit_floor(static_cast<uint64_t>(Inputs[Largest].Min / 4));
         Less != 0; Less /= 2)
      trySize(Largest, Inputs[Largest].Min - Less, Passes);
  }

  /// Any other size only has to keep up with a check on the host.
  bool bearsOnAmount(const Term *Size) const {
    return mentions(Amount, Size) ||
           llvm::any_of(Reached.Required, [&](const Term *Each) {
             return (isRunning(Each) || (Datum && mentions(Each, Datum))) &&
                    mentions(Each, Size);
           });
  }

  Wide bytes() {
    Wide Max = std::max(Reach ? maximumOf(Reach) : 0,
                        Extent ? evaluate(Extent, Inputs).Min : 0);
    for (const Term *Each : Allocated) {
      Box Values = Inputs;
      for (const Term *Size : sizesIn(Each))
        Values.insert({Size, Bounds::exactly(1)});
      Max = std::max(Max, evaluate(Each, Values).Min);
    }
    return Max;
  }

  Breach toBreach(const Box &Start) {
    Breach Found{.K = Breach::Kind::LargeInput,
                 .Values = furthest(Amount).Values,
                 .IsProduct = true,
                 .Bytes = bytes()};
    Wide Max = evaluate(Amount, Found.Values).Min;
    if (HasData)
      Found.Datum = Datum ? Found.Values[Datum].Min : 0;
    Found.Amount = Max;
    Found.Ways = Ways;
    for (const Box::Entry &Each : Unrelated)
      Found.Values.insert(Each);
    for (auto [Variable, As] : llvm::reverse(Defined))
      Found.Values[Variable] = evaluate(As, Found.Values);

    for (const Term *Size : Sizes) {
      Bounds Own = Inputs[Size];
      if (Own == Start.rangeOf(Size) || !bearsOnAmount(Size))
        continue;
      Found.Deciding.insert({Size, Own});
      llvm::SaveAndRestore Half(
          Inputs[Size],
          Bounds::exactly(llvm::bit_floor(static_cast<uint64_t>(Own.Min / 2))));
      // It is to shrink by as much as the size has, give or take a tenth.
      Found.IsProduct &=
          magnitude(maximumOf(Amount) * Own.Min - Max * Inputs[Size].Min) <=
          Max * Inputs[Size].Min / 10;
    }

    for (const Term *Size : Sizes)
      if (!Found.Deciding.contains(Size) && !Size->Variable->IsImplied &&
          Inputs[Size].Min < OrdinarySize)
        trySize(Size, OrdinarySize,
                [&] { return magnitude(maximumOf(Amount) - Max) < Max / 10; });
    Found.OrdinaryBytes = bytes();
    return Found;
  }

  TermPool &Terms;
  const LimitFault &Fault;
  Freedom Takes;
  /// As in Fault, but without the variables that are Defined.
  const Term *Amount, *Reach, *Extent;
  SmallVector<const Term *, 4> Allocated;
  /// It chooses the coordinates, the iterations and the datum.
  Query Reached;
  SmallVector<std::pair<const Term *, const Term *>> Defined;
  /// The inputs that say whether an option is given.
  SmallVector<const Term *> Switches;
  SmallVector<const Term *> Sizes;
  DenseMap<const Term *, const Term *> Expanded;
  const Term *Datum = nullptr;
  SmallVector<const Term *, 4> Ways;
  Box Inputs, Unrelated;
  bool HasEvaluated = false, HasGuessed = false, HasData = false;
};

} // namespace

Breach findLeastBreach(TermPool &Terms, const LimitFault &Fault) {
  Breach Found = GrowthSearch(Terms, Fault, Freedom::None).run();
  if (!Found.isFound() && Fault.PicksRow &&
      Fault.Amount->has(VariableKind::Data))
    Found = GrowthSearch(Terms, Fault, Freedom::Datum).run();
  if (!Found.isFound() && findVariable(Fault.Amount, [](const Term &V) {
        return V.Variable->IsImplied;
      }))
    Found = GrowthSearch(Terms, Fault, Freedom::Dimension).run();
  return Found;
}

} // namespace culint
