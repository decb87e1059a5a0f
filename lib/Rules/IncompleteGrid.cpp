#include "Exec/Placement.h"
#include "Kernel/Grid.h"
#include "Replay/Replay.h"
#include "Rules/AccessWording.h"
#include "Rules/Check.h"
#include "Rules/Pictures.h"
#include "Rules/Wording.h"

#include "llvm/ADT/SetVector.h"

namespace culint {
namespace {

using VariableKind = FreeVariable::Kind;

/// The elements along one axis that a kernel is meant for, and those that its
/// grid comes to.
struct AxisCover {
  const Term *Wanted, *Share, *Covered;
  /// The kernel's guard says so, and not only the size of its output.
  bool IsGuarded;
};

bool variesByThread(const Term *T) {
  return T->has(VariableKind::Coordinate) || T->has(VariableKind::Iteration);
}

/// \p T in the first thread of the first block.
const Term *atOrigin(TermPool &Terms, const Term *T, const Launch &Run) {
  for (const Term *Each : ArrayRef(Run.Coordinates).take_front(6))
    T = Each->isConstant() ? T : Terms.substitute(T, Each, Terms.Zero);
  return T;
}

/// From a guard that holds while \p Room is above zero, if that is
/// `n - (share * block + thread)`.
std::optional<AxisCover> coverOf(TermPool &Terms, const Term *Room,
                                 const Launch &Run, size_t Axis) {
  const Term *Thread = Run.Coordinates[Axis],
             *Threads = Run.Coordinates[Axis + 6];
  const Term *Wanted = atOrigin(Terms, Room, Run);
  const Term *Index = Terms.add(
      Terms.multiply(Run.Coordinates[Axis + 3], Terms.withoutWraps(Threads)),
      Thread);
  const Term *Step = Terms.subtract(
      Wanted, atOrigin(Terms, Terms.substitute(Room, Thread, Terms.One), Run));
  if (!Step->isConstant() || Step->Number < 1 || variesByThread(Wanted) ||
      Terms.subtract(Wanted, Room) != Terms.multiply(Step, Index))
    return std::nullopt;
  const Term *Share = Terms.multiply(Step, Threads);
  return AxisCover{Wanted, Share,
                   Terms.multiply(Share, Run.Coordinates[Axis + 9]), true};
}

/// From the kernel's guard, if that is all that \p Path says of the thread.
std::optional<AxisCover> coverByGuard(TermPool &Terms, PathCondition Path,
                                      const Launch &Run, size_t Axis) {
  const Term *Thread = Run.Coordinates[Axis], *Room = nullptr;
  if (Thread->isConstant())
    return std::nullopt;
  for (const Assumption *Each : assumptionsOf(Path, lengthOf(Run.Path))) {
    const Term *Holds = Terms.withoutWraps(Each->Holds);
    if (Each->K == Assumption::Kind::Given || !mentions(Holds, Thread))
      continue;
    if (Room || !Each->MayGuard || !Holds->is(Term::Kind::Within))
      return std::nullopt;
    auto [Min, Max] = Holds->limits();
    Room = Max < Bounds::Infinity
               ? Terms.subtract(Terms.constant(Max + 1), Holds->Operands[0])
               : Terms.add(Holds->Operands[0], 1 - Min);
  }
  // One block alone may well be meant for fewer elements than a guard allows.
  if (!Room && !Run.Coordinates[Axis + 3]->isConstant())
    Room = Run.IdleGuard;
  return Room ? coverOf(Terms, Room, Run, Axis) : std::nullopt;
}

/// From a grid that is rounded down from the size of the output.
std::optional<AxisCover> coverByOutput(FlowPoint &At, const Launch &Run,
                                       size_t Axis, const Value &Pointer) {
  TermPool &Terms = At.solver().Terms;
  const Term *Extent = At.extentOf(*Pointer.Target).term(),
             *Blocks = Run.Coordinates[Axis + 9],
             *Share = Run.Coordinates[Axis + 6];
  std::optional<Division> Grid = asDivision(Terms, Blocks);
  if (const Derivation *From = Run.GridFrom[Axis];
      Blocks->isConstant() && From && From->Left->isConstant())
    Grid = {From->Left, From->Right, false};
  if (!Extent || !Grid || Grid->RoundsUp || Grid->Share != Share)
    return std::nullopt;
  std::optional<AxisPosition> Position = positionAlong(
      At.solver(), At.path(), Pointer.Number, Run.Coordinates[Axis + 3], Share);
  const Term *Rows =
      Position
          ? Terms.divideExactly(Terms.withoutWraps(Extent),
                                Terms.multiply(Position->Stride, Grid->Size))
          : nullptr;
  if (!Rows || (Blocks->isConstant() && Rows != Terms.One))
    return std::nullopt;
  return AxisCover{Grid->Size, Share, Terms.multiply(Share, Blocks), false};
}

/// Whether the grid is meant for those elements, and not for a part of them. If
/// it is one short, it is more likely the guard that is off by one.
bool isMadeFor(TermPool &Terms, const AxisCover &Axis, const Value &Blocks) {
  if (Blocks.asInteger())
    return Axis.Wanted->isConstant() && Axis.Share->isConstant() &&
           Bounds{2, Axis.Share->Number - 1}.contains(Axis.Wanted->Number -
                                                      Axis.Covered->Number);
  if (std::optional<Division> Grid = asDivision(Terms, Blocks.Number);
      Grid && Grid->RoundsUp && Grid->Share == Axis.Share &&
      Terms.add(Grid->Size, 1) == Axis.Wanted)
    return false;
  SmallVector<const Term *, 4> Own = sizesIn(Blocks.Number),
                               Theirs = sizesIn(Axis.Wanted);
  return !Own.empty() && !variesByThread(Blocks.Number) &&
         std::ranges::is_permutation(Own, Theirs);
}

class GridCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    const Value &Pointer = Used.Address;
    if (!Pointer.target() || Pointer.Target->In >= Memory::DeviceHeap ||
        (Used.How != Use::Write && Used.How != Use::Signal))
      return;
    const Launch *Run = At.launch();
    TermPool &Terms = At.solver().Terms;
    noteWrite(Pointer,
              Run ? atOrigin(Terms, Pointer.Number, *Run) : Pointer.Number);
    if (!Run || !Run->SharedBytes.term() || Run->ReadsGridSize ||
        Pointer.Number->has(VariableKind::Iteration))
      return;
    for (size_t Axis = 0; Axis != 3; ++Axis) {
      std::optional<AxisCover> Found =
          coverByGuard(Terms, At.path(), *Run, Axis);
      if (!Found && llvm::all_of(assumptionsOf(At.path(), lengthOf(Run->Path)),
                                 [](const Assumption *Each) {
                                   return Each->K == Assumption::Kind::Given;
                                 }))
        Found = coverByOutput(At, *Run, Axis, Pointer);
      if (Found && mentions(Pointer.Number, Run->Coordinates[Axis]) &&
          isMadeFor(Terms, *Found, Run->Grid[Axis]))
        check(At, *Run, Axis, *Found, Pointer);
    }
  }

  void onEffect(FlowPoint &, const EffectCall &E) override {
    if ((E.does(Primitive::Copy) || E.does(Primitive::Fill)) &&
        E.subject().target())
      noteWrite(E.subject(), E.subject().Number);
  }

  void onWalkEnd() override { Starts.clear(); }

private:
  void noteWrite(const Value &Pointer, const Term *Start) {
    if (!Start->equals(0))
      Starts[Pointer.Target].insert(Start);
  }

  /// Whether other code writes the buffer from where the grid may have ended.
  bool hasOwnTail(TermPool &Terms, const Region *Buffer, const AxisCover &Axis,
                  Valuation ValueOf) const {
    auto Known = Starts.find(Buffer);
    return Known != Starts.end() &&
           llvm::any_of(Known->second, [&](const Term *Start) {
             Start = Terms.withoutWraps(Start);
             // Another plane of the same buffer, or another member of an
             // element.
             return Start->isConstant()
                        ? Start->Number >= ValueOf(Axis.Covered)
                        : !Terms.divideExactly(Start, Axis.Wanted);
           });
  }

  void check(FlowPoint &At, const Launch &Run, size_t Axis,
             const AxisCover &Found, const Value &Pointer) {
    TermPool &Terms = At.solver().Terms;
    AccessFault Fault{
        .Is = {.Holds = Terms.less(Found.Covered, Found.Wanted),
               .Offset = Found.Covered,
               .Extent = Found.Wanted,
               .OddSize = Found.Wanted,
               .OddShare = Found.Share,
               .NeedsOwnValues = !Found.IsGuarded},
        .Margins = {Terms.subtract(Found.Covered, Found.Wanted)},
        .IsMet = [&Run, Axis](const Arrival &Has, const Box &Witness) {
          return Has.Grid[Axis] ==
                 evaluate(Run.Coordinates[Axis + 9], Witness).Min;
        }};
    once(At, std::move(Fault), {Run.Where},
         [=, this, &Run, &Terms, Where = At.here()](Valuation ValueOf,
                                                    StringRef Inputs) {
           if (Run.ReadsGridSize ||
               hasOwnTail(Terms, Pointer.Target, Found, ValueOf))
             return;
           Wide Covered = ValueOf(Found.Covered),
                Wanted = ValueOf(Found.Wanted);
           std::optional<Division> Grid =
               asDivision(Terms, Run.Coordinates[Axis + 9]);
           bool IsRoundedDown = Wanted - Covered < ValueOf(Found.Share) &&
                                !(Grid && Grid->RoundsUp);
           Finding &F = report(
               IsRoundedDown ? "rounded-down" : "too-few-blocks", Run.Where,
               "kernel " + quoted(Run.Spelling) +
                   " is launched with too few blocks for " +
                   describeBuffer(Pointer));
           if (F.Witness)
             F.Witness->Axis = Axis;
           F.Picture = pictureShortGrid(Run, Axis, Pointer, Found.Wanted,
                                        Found.Share, ValueOf);
           F.Notes.push_back(
               {{},
                formatv("{0}the grid covers {1} of {2} elements along {3}",
                        withInputs(Inputs), toString(Covered), toString(Wanted),
                        "xyz"[Axis])});
           F.Notes.push_back({Where, "no thread comes here for the others"});
           F.Help.push_back(formatv("compute the grid from the block that is "
                                    "launched, and round it up:\n"
                                    "(n + {0}) / {1}",
                                    toString(ValueOf(Found.Share) - 1),
                                    toString(ValueOf(Found.Share))));
           F.Help.emplace_back(
               Found.IsGuarded
                   ? "or loop in the kernel, by steps of blockDim * gridDim"
                   : "then return early in the threads that are past the end");
           if (const Derivation *From = Run.GridFrom[Axis];
               Found.IsGuarded && From && From->Where &&
               Terms.withoutWraps(From->Left) == Found.Wanted &&
               Terms.withoutWraps(From->Right) ==
                   Terms.withoutWraps(Found.Share))
             F.RequestedFix = {
                 .Title = "round the division up",
                 .Changes = {{Change::Kind::RoundUp, From->Where}}};
         });
  }

  /// Where the writes to each buffer begin, unless that is its start.
  DenseMap<const Region *, llvm::SmallSetVector<const Term *, 4>> Starts;
};

constexpr StringLiteral Patterns[] = {"rounded-down", "too-few-blocks"};

} // namespace

extern const Rule IncompleteGrid = {"incomplete-grid", Level::Error,
                                    "A launch has too few threads for the "
                                    "elements that its kernel is meant for",
                                    Patterns, create<GridCheck>};

} // namespace culint
