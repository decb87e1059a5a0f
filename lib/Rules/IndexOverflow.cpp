#include "Exec/Placement.h"
#include "Rules/LaunchLimits.h"
#include "Rules/OverflowWording.h"
#include "Rules/Rule.h"

namespace culint {
namespace {

using VariableKind = FreeVariable::Kind;

/// The searches that may end with no answer, for one place.
constexpr unsigned MaxFailures = 4;

/// Whether both go by one coordinate or iteration.
bool runTogether(const Term *A, const Term *B) {
  return (A->Mask & B->Mask) != 0 && findVariable(A, [&](const Term &V) {
           return isRunning(&V) && mentions(B, &V);
         });
}

/// The axes of the launch, and the loops, whose length only a size limits.
struct AxisCount {
  /// Those that go by one given size, and the others.
  unsigned With = 0, Without = 0;
};

AxisCount countAxes(PathCondition Path, const Term *Size) {
  AxisCount Count;
  for (const Assumption *Each : assumptionsOf(Path))
    if (Each->IsOnDevice && isRunning(Each->Holds) &&
        findVariable(Each->Holds, [](const Term &V) {
          return V.IsOpenEnded && !isRunning(&V) &&
                 !V.has(VariableKind::Data) && !V.Variable->Usual;
        }))
      ++(mentions(Each->Holds, Size) ? Count.With : Count.Without);
  return Count;
}

/// CUDA refuses any other launch, so none of its threads can wrap.
void requireValidLaunch(TermPool &Terms, const Launch &Run, LimitFault &Fault) {
  const Term *Threads = Terms.One;
  for (size_t Axis = 0; Axis != 3; ++Axis) {
    Threads =
        Terms.multiply(Threads, Terms.withoutWraps(Run.Coordinates[Axis + 6]));
    Fault.Given.push_back(
        Terms.within(Terms.withoutWraps(Run.Coordinates[Axis + 9]),
                     Bounds::atMost(MaxInGrid[Axis])));
  }
  Fault.Given.push_back(Terms.within(Threads, Bounds::atMost(MaxThreads)));
}

/// For `size_t i = blockIdx.x * blockDim.x + threadIdx.x` in a grid that is not
/// known: the fewest blocks with which it wraps.
std::optional<Rerun> chooseGrid(const Launch &Run, const LimitFault &Fault) {
  constexpr Wide UsualBlock = 256;
  Rerun Trial{.Sizes = std::array<Wide, 6>()};
  std::array<Wide, 6> &Sizes = *Trial.Sizes;
  auto SetAxis = [&](size_t Axis, Wide Size) {
    Sizes[Axis] = Size;
    for (auto [Own, Value] : {std::pair(Run.Coordinates[Axis], Size - 1),
                              {Run.Coordinates[Axis + 6], Size}})
      if (Own->is(Term::Kind::Variable))
        Trial.Values[Own] = Bounds::exactly(Value);
  };
  for (size_t Axis = 0; Axis != Sizes.size(); ++Axis) {
    const Term *Size = Run.Coordinates[Axis + 6];
    SetAxis(Axis, Size->isConstant() ? Size->Number
                  : Axis == 0        ? UsualBlock
                                     : 1);
  }
  if (!Run.Coordinates[9]->has(VariableKind::Unknown))
    return std::nullopt;
  auto Passes = [&](Wide Blocks) {
    SetAxis(3, Blocks);
    Bounds Own = evaluate(Fault.Amount, Trial.Values);
    return Own.isPoint() && Own.Min > Fault.Limit;
  };
  Wide Blocks = Run.Coordinates[3]->Range.Max + 1;
  if (!Passes(Blocks))
    return std::nullopt;
  for (Wide Less = Wide{1} << 30; Less != 0; Less /= 2)
    if (Less < Blocks && Passes(Blocks - Less))
      Blocks -= Less;
  SetAxis(3, Blocks);
  // A count that comes from 32 bits, or a check of one, may keep the grid
  // smaller.
  Wide Max = Fault.Limit;
  bool IsBounded =
      llvm::any_of(assumptionsOf(Fault.Path), [&](const Assumption *Each) {
        return evaluate(Each->Holds, Trial.Values).Max == 0 ||
               (Each->Holds->has(VariableKind::Unknown) && Run.Where &&
                Each->Introduces == Run.Coordinates[3] &&
                findVariable(Each->Holds, [&](const Term &V) {
                  return V.hasOpaque() && V.IsOpenEnded && V.Range.Max <= Max;
                }));
      });
  return IsBounded ? std::nullopt : std::optional(Trial);
}

class IndexOverflowCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    if (At.side() == Side::Host || !Used.Bytes)
      return;
    for (const Value &Option : Used.Address.options())
      if (Option.target() && Option.Target->In != Memory::Shared &&
          Option.Target->In != Memory::DeviceStack)
        checkAccess(At, Option, Used.Bytes);
    if (const Derivation *Stored = Used.Stored.Counts.Derived;
        Stored && Stored->is(Derivation::Kind::Widening) &&
        isRunning(Stored->Inputs[0]->Exact) &&
        memoryAt(Used.Address) != Memory::DeviceStack)
      check(At, {IndexUse::Kind::Store, At.here(), At.frame().Under}, {Stored});
  }

  void onStep(FlowPoint &At, const Term *Before,
              const Derivation &Sum) override {
    for (const IndexUse &Each : llvm::reverse(Latest))
      if (Each.Run == At.frame().Under && runTogether(Before, Each.Reach)) {
        IndexUse Step = Each;
        Step.K = IndexUse::Kind::Step;
        return check(At, Step, {&Sum}, Before);
      }
  }

  /// Its uses may be far away, so the member is held against the allocations.
  void onNarrowedMember(FlowPoint &At, const Derivation &Narrowing) override {
    if (Members.size() < MaxLatest)
      Members.push_back(&Narrowing);
    checkMembers(At);
  }

  /// A fixed count that has turned negative lets no thread come to an access.
  void onLaunch(FlowPoint &At, const Launch &Run) override {
    for (const Passed &Count : Run.Arguments) {
      const Derivation *Own = Count.V.Counts.Derived;
      if (!Own || !Own->is(Derivation::Kind::Narrowing) ||
          !Own->Exact->isConstant())
        continue;
      for (const Passed &Buffer : Run.Arguments)
        if (const Term *Bytes = Buffer.V.target()
                                    ? At.extentOf(*Buffer.V.Target).term()
                                    : nullptr;
            Bytes && Bytes->isConstant() &&
            Bytes->Number % Own->Exact->Number == 0 && Buffer.V.origin())
          check(At,
                {IndexUse::Kind::Member, Buffer.V.origin()->Where, nullptr,
                 Bytes},
                {Own});
    }
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (At.side() == Side::Device ||
        !(E.does(Primitive::Allocate) || E.does(Primitive::Copy) ||
          E.does(Primitive::Fill)) ||
        (!E.does(Primitive::Allocate) && E.Is.By != Performer::Cuda))
      return;
    TermPool &Terms = At.solver().Terms;
    Value Bytes = E[Operand::Bytes];
    if (!Bytes.term())
      return;
    if (E.does(Primitive::Allocate) && E.Is.In >= Memory::Managed &&
        Allocated.size() < MaxLatest && !Bytes.Number->isConstant()) {
      Allocated.push_back(
          {At.here(), At.path(), Terms.withoutWraps(Bytes.Number)});
      checkMembers(At);
    }
    IndexUse Use{IndexUse::Kind::Size, At.here(), nullptr,
                 Terms.withoutWraps(Bytes.Number)};
    check(At, Use, {Bytes.Counts.Derived});
    for (Value End : {E.subject(), E[Operand::From]})
      if (End.target() && End.Counts.Derived)
        check(At,
              {IndexUse::Kind::Access, At.here(), nullptr,
               Terms.add(Use.Reach, Terms.withoutWraps(End.Number))},
              {End.Counts.Derived});
  }

  void onWalkEnd() override {
    Examined.clear();
    Latest.clear();
    Allocated.clear();
    Members.clear();
    Twins.clear();
  }

private:
  /// The accesses that are kept for the step of a loop, and the allocations.
  static constexpr size_t MaxLatest = 16;

  void checkMembers(FlowPoint &At) {
    TermPool &Terms = At.solver().Terms;
    llvm::erase_if(Members, [&](const Derivation *Member) {
      const Term *Count =
          Terms.linearise(Terms.withoutWraps(Member->Exact)).Base;
      auto Buffer = llvm::find_if(Allocated, [&](const Allocation &Each) {
        return Terms.linearise(Each.Bytes).Base == Count;
      });
      if (Buffer != Allocated.end())
        check(At,
              {IndexUse::Kind::Member, Buffer->Where, nullptr, Buffer->Bytes},
              {Member});
      return Buffer != Allocated.end();
    });
  }

  void checkAccess(FlowPoint &At, const Value &Pointer, const Term *Bytes) {
    if (!isRunning(Pointer.Number) && !Pointer.Counts.Derived)
      return;
    const Derivation *Address = Pointer.Counts.Derived;
    const Launch *Run = At.frame().Under;
    const Instruction *Access = At.frame().At;
    const Instruction *Element =
        Access->hasArguments() || Access->A == NoRegister
            ? nullptr
            : &At.frame().code().Instructions[Access->A];
    IndexUse Use{.Where = At.here(),
                 .Run = Run,
                 .Reach = At.solver().Terms.add(Pointer.Number, Bytes),
                 .Extent = At.extentOf(*Pointer.Target).term(),
                 .IsOfTensor = Pointer.Target->IsOfTensor,
                 .Element = Element && Element->Op == Opcode::Element
                                ? Element->Label
                                : Name()};
    if (Latest.size() == MaxLatest)
      Latest.pop_front();
    Latest.push_back(Use);

    SmallVector<const Derivation *, 8> Roots = {Address};
    for (const Assumption *Each = At.path(); Each && Each->IsOnDevice;
         Each = Each->Previous)
      if (Each->Derived && runTogether(Each->Holds, Pointer.Number))
        Roots.push_back(Each->Derived);
    for (size_t Axis = 0; Run && Axis != 3; ++Axis)
      if (Run->Grid[Axis].Counts.Derived &&
          mentions(Pointer.Number, Run->Coordinates[Axis + 3]))
        Roots.push_back(Run->Grid[Axis].Counts.Derived);
    check(At, Use, Roots);
  }

  /// The first of \p Roots is of the address or the size, and the others of
  /// what limits it. For a step, \p Before is what it adds to.
  void check(FlowPoint &At, const IndexUse &Use,
             ArrayRef<const Derivation *> Roots, const Term *Before = nullptr) {
    SmallVector<NarrowExpression, 4> All;
    for (auto [Index, Root] : llvm::enumerate(Roots))
      findNarrowExpressions(Root, Index == 0, All);
    TermPool &Terms = At.solver().Terms;
    for (const NarrowExpression &Each :
         ArrayRef(All).take_front(Before ? 1 : All.size())) {
      const Derivation &Top = Each.top();
      // Another use may be under fewer guards.
      auto &[Path, Uses] = Examined[&Top];
      if (!Top.Where ||
          (Uses != 0 && (Uses == 2 || commonPrefix(Path, At.path()) == Path)))
        continue;
      Path = At.path();
      ++Uses;
      LimitFault Fault{.Path = At.path(),
                       .Amount = Terms.withoutWraps(Top.Exact),
                       .Limit = Top.At->Type.max()};
      OwnRange Own = ownRangeOf(Fault.Path, Fault.Amount, Fault.Limit);
      if (Own != OwnRange::MayPass && !Limits.TriesLargeIndices)
        continue;
      if (Limits.TriesLargeIndices)
        limitInputs(At, Use, Each, All, Fault);
      At.atFixpoint([=, this, &Terms, Replays = At.replayer()] {
        examine(Terms, Each, Use, Fault, Own, Replays);
      });
    }
  }

  /// Says which large inputs count for \p Own, one of \p All.
  void limitInputs(FlowPoint &At, const IndexUse &Use,
                   const NarrowExpression &Own, ArrayRef<NarrowExpression> All,
                   LimitFault &Fault) {
    TermPool &Terms = At.solver().Terms;
    Fault.Reach = Use.Reach ? Terms.withoutWraps(Use.Reach) : nullptr;
    Fault.Extent = Use.Extent ? Terms.withoutWraps(Use.Extent) : nullptr;
    Fault.MaxBytes = Limits.MaxBytes;
    for (auto [Where, Path, Bytes] : Allocated)
      if (llvm::none_of(assumptionsOf(Path), [&](const Assumption *Each) {
            return At.solver().decide(At.path(), Each->Holds) == false;
          }))
        Fault.Allocated.push_back(Bytes);
    Fault.PicksRow =
        Own.IsInAddress && Fault.Extent && Use.K == IndexUse::Kind::Access &&
        (Own.isNarrowing() ||
         llvm::any_of(Own.Parts, std::mem_fn(&Derivation::isProduct))) &&
        !Fault.Amount->is(Term::Kind::Variable);
    llvm::append_range(Fault.Given,
                       boundsFromSettings(At, Limits, Fault.Amount));
    if (Use.Run && Use.Run->Where)
      requireValidLaunch(Terms, *Use.Run, Fault);
    // What has wrapped before is the cause, and has its own finding.
    for (const NarrowExpression &Other : All)
      if (const Derivation &Top = Other.top();
          Top.Serial < Own.top().Serial && !llvm::is_contained(Own.Parts, &Top))
        Fault.Given.push_back(Terms.within(
            Terms.withoutWraps(Top.Exact),
            Bounds::atMost(isRunning(Top.Exact)
                               ? Top.At->Type.max()
                               : withHeadroom(Top.At->Type.max()))));
  }

  /// Whether inputs like those of \p Found are among those that count.
  bool isWithinLimits(const NarrowExpression &Own, const LimitFault &Fault,
                      const Breach &Found) const {
    // What an index goes through has at least a byte for each of its values.
    Wide Min = Found.Bytes < Wide{1} << 30 && Found.IsProduct ? Fault.Limit
                                                              : Found.Bytes;
    // Nothing shows that a narrowed number is meant to be large, if no memory
    // is.
    if (Min >= Limits.MaxBytes ||
        (Own.isNarrowing() && Found.Bytes < Wide{1} << 30))
      return false;
    // A stride goes with few rows.
    const auto &[First, Value] = *Found.Deciding.begin();
    if (Own.isNarrowing() && Own.IsInAddress && !isRunning(Fault.Amount) &&
        (Found.Deciding.size() > 1 || countAxes(Fault.Path, First).With == 0))
      return true;
    if (Found.Deciding.size() == 1 && Value.Min > MaxDimension &&
        countAxes(Fault.Path, First).Without != 0)
      return false;
    return Found.OrdinaryBytes <=
           std::max(Limits.MaxBytes, InputLimits::UsualBytes);
  }

  void examine(TermPool &Terms, const NarrowExpression &Own,
               const IndexUse &Use, const LimitFault &Fault, OwnRange Range,
               const FlowPoint::Replayer &Replays) {
    const Derivation &Top = Own.top();
    Record &Place = Places[Top.Where];
    if (Place.IsCertain || (Place.IsReported && Range != OwnRange::MayPass) ||
        Place.Failures == MaxFailures || !tries({Top.Where, {}, "search"}))
      return;
    Breach Found =
        Range == OwnRange::MayPass ? findOwnBreach(Terms, Fault) : Breach();
    if (!Found.isFound() && Limits.TriesLargeIndices && !Place.IsReported) {
      Found = findLeastBreach(Terms, Fault);
      if (Found.isFound() && !isWithinLimits(Own, Fault, Found))
        Found = {};
    }

    Rerun Trial{.Values = Found.Values, .Datum = Found.Datum};
    bool ChoosesGrid = false;
    if (Found.K != Breach::Kind::LargeInput &&
        Found.K != Breach::Kind::OwnValues && Limits.TriesLargeIndices &&
        Limits.MaxBytes > Fault.Limit && Own.IsWidened && Use.Run)
      if (std::optional<Rerun> Chosen = chooseGrid(*Use.Run, Fault)) {
        Trial = std::move(*Chosen);
        Found = {.K = Breach::Kind::LargeInput,
                 .Values = Trial.Values,
                 .Amount = evaluate(Fault.Amount, Trial.Values).Min};
        ChoosesGrid = true;
      }
    SmallVector<const Instruction *> Watched;
    for (const Derivation *Each : Own.Parts)
      Watched.push_back(Each->At);
    Trial.MustWrap = Watched;
    Trial.Ways = Found.Ways;
    if (Found.isFound() && !Replays(Trial))
      Found = {Breach::Kind::Unknown, {Reason::ReplayFailed}};
    if (!Found.isFound()) {
      Place.Failures += Found.K == Breach::Kind::Unknown;
      return conclude(Top.Where, Found.K == Breach::Kind::Safe
                                     ? Conclusion::safe()
                                     : Conclusion::unknown(Found.Why));
    }
    Place.IsReported = true;
    Place.IsCertain = Found.K == Breach::Kind::OwnValues;
    conclude(Top.Where, {Conclusion::Kind::Faulty});

    // A branch that the witness leaves open has gone the way of the larger
    // number.
    auto Max = [&](const Term *T) {
      return evaluate(Terms.withoutWraps(T), Found.Values).Max;
    };
    auto ValueOf = [&](const Term *T) { return evaluate(T, Found.Values).Min; };
    SmallVector<const Derivation *, 4> Way = Own.wayToCause(Max);
    if (Use.K == IndexUse::Kind::Step && !Own.isNarrowing())
      Way.truncate(1 + (Top.At->Op == Opcode::Convert && Way.size() > 1));
    reportWrap({Own, Use, Found, Way, ValueOf, ChoosesGrid},
               {.Path = Fault.Path,
                .Run = Use.Run,
                .Values = Found.Values,
                .Sizes = Trial.Sizes});
  }

  void reportWrap(const Overflow &Wrap, const Circumstances &Fault) {
    Location Cause = Wrap.Way.back()->Where, Line{Cause.File, Cause.Line};
    bool IsCertain = Wrap.Found.K == Breach::Kind::OwnValues;
    if (IsCertain) {
      suppress(Wrap.Use.Run ? overrunIsExplained(Wrap.Use.Run->Kernel.S->Where)
                            : overrunIsExplained(Wrap.Use.Where));
      suppress("wraps for certain at " + causeAt(Line));
    }
    reportOn({Line, {}, IsCertain ? "certain" : ""}, {}, Fault, [&] {
      Finding &F = report(Wrap.pattern(), Cause, Wrap.message());
      if (IsCertain)
        F.Severity = Level::Error;
      else
        F.SuppressedBy = {"wraps for certain at " + causeAt(Line)};
      Wrap.explain(F);
      joinTwins(F, Wrap, Line);
    });
  }

  /// A function may compute one number in several places. That is one cause,
  /// and the fix of its first finding mends them all.
  void joinTwins(Finding &F, const Overflow &Wrap, Location Line) {
    const Derivation &Cause = *Wrap.Way.back();
    auto [Known, IsNew] = Twins.try_emplace({Cause.In, Cause.Exact}, &F);
    Finding &First = *Known->second;
    F.Cause =
        IsNew || First.Severity != F.Severity ? causeAt(Line) : First.Cause;
    if (IsNew || F.Cause != First.Cause)
      return;
    First.Notes.push_back({F.Where, "the same number is computed here"});
    if (First.RequestedFix && F.RequestedFix)
      llvm::append_range(First.RequestedFix->Changes, F.RequestedFix->Changes);
  }

  struct Allocation {
    Location Where;
    PathCondition Path;
    const Term *Bytes;
  };

  struct Record {
    unsigned Failures = 0;
    bool IsReported = false, IsCertain = false;
  };

  std::map<Location, Record> Places;
  /// The path of the latest use that each has been checked for, and their
  /// number.
  DenseMap<const Derivation *, std::pair<PathCondition, unsigned>> Examined;
  std::deque<IndexUse> Latest;
  /// The first buffers on the device whose size may vary.
  std::vector<Allocation> Allocated;
  /// Those that no allocation is known for yet.
  std::vector<const Derivation *> Members;
  DenseMap<std::pair<const Symbol *, const Term *>, Finding *> Twins;
};

constexpr StringLiteral Patterns[] = {"wraps", "turns-negative", "narrowed",
                                      "step", "on-host"};

} // namespace

extern const Rule IndexOverflow = {.Id = "index-overflow",
                                   .Severity = Level::Warning,
                                   .Summary =
                                       "An index, an offset or a size wraps in "
                                       "32 bits, or is narrowed to them",
                                   .Patterns = Patterns,
                                   .Create = create<IndexOverflowCheck>,
                                   .HasOptInPart = true};

} // namespace culint
