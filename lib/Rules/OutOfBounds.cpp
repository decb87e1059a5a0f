#include "Exec/Placement.h"
#include "Exec/ValuePool.h"
#include "Kernel/Grid.h"
#include "Kernel/Prover.h"
#include "Replay/Replay.h"
#include "Rules/AccessWording.h"
#include "Rules/Check.h"
#include "Rules/Pictures.h"
#include "Rules/Wording.h"
#include "Support/Text.h"

namespace culint {
namespace {

/// Bytes at an address, which must lie within an extent.
struct Reach {
  Value Pointer;
  const Term *Bytes, *Extent;

  Overrun overrun(StringRef Verb) const {
    return {Pointer, Verb, Pointer.Number, Extent, Bytes};
  }

  AccessFault fault(TermPool &Terms) const {
    const Term *Offset = Pointer.Number,
               *Room = Terms.subtract(Extent, Terms.add(Offset, Bytes));
    // A pointer from elsewhere may be into the middle of its buffer.
    const Term *Before = Pointer.Target->Base ? Terms.Zero : Offset;
    const Term *IsOutside = Terms.either(Terms.less(Before, Terms.Zero),
                                         Terms.less(Room, Terms.Zero));
    return {
        .Is = {.Holds = Terms.all({IsOutside, Terms.less(Terms.Zero, Bytes)}),
               .Offset = Terms.add(Offset, Bytes),
               .Extent = Extent},
        .Margins = {Before, Room},
        .Guard = Pointer.Guard,
        .IsMet = [Offset](const Arrival &Has, const Box &Witness) {
          return llvm::any_of(Has.Ranges, [&](const Arrival::Range &Each) {
            return Each.isOutside() &&
                   Each.Offset == evaluate(Offset, Witness).Min;
          });
        }};
  }
};

StringRef verbOf(Use How) {
  return How == Use::Write || How == Use::Overwrite ? "writes"
         : How == Use::Signal                       ? "updates"
                                                    : "reads";
}

/// "writes data[1000], and 'data' has 1000 elements", or the same in bytes.
std::string describeReach(const Reach &Made, StringRef Verb,
                          TermValues ValueOf) {
  Wide Offset = ValueOf(Made.Pointer.Number), Bytes = ValueOf(Made.Bytes),
       Extent = ValueOf(Made.Extent);
  Name Buffer = bufferName(Made.Pointer);
  if (Buffer && Made.Bytes->isConstant() && Bytes <= 16 &&
      Offset % Bytes == 0 && Extent % Bytes == 0)
    return formatv("{0} {1}[{2}], and '{1}' has {3}", Verb, Buffer.str(),
                   toString(Offset / Bytes),
                   countOf(static_cast<size_t>(Extent / Bytes), "element"));
  return formatv("{0} {1} at offset {2}, and {3} has {4}", Verb,
                 countOf(static_cast<size_t>(Bytes), "byte"), toString(Offset),
                 describeBuffer(Made.Pointer),
                 countOf(static_cast<size_t>(Extent), "byte"));
}

/// Offers to mend a guard such as `i <= n`, if that is all that is wrong.
struct GuardAdvice {
  GuardAdvice(FlowPoint &At, const AccessFault &Fault)
      : Solver(&At.solver()), Path(At.path()), Margins(Fault.Margins),
        Extent(Fault.Is.Extent) {}

  void addTo(Finding &F) const {
    const Instruction *Guard =
        findGuardOffByOne(*Solver, Path, Margins, Extent);
    if (!Guard || !Guard->Where)
      return;
    F.Notes.push_back(
        {Guard->Where, "this guard lets one index too many through"});
    F.Help = {Guard->is(BinaryOperator::Less)
                  ? "skip the access where the two sides are equal, too"
                  : "make the comparison strict"};
    F.RequestedFix = {
        .Title = "leave out the last index",
        .Changes = {{Change::Kind::ToggleStrictness, Guard->Where}}};
  }

  PathSolver *Solver;
  PathCondition Path;
  SmallVector<const Term *, 2> Margins;
  const Term *Extent;
};

class BoundsCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAccess(FlowPoint &At, const MemoryUse &Used) override {
    // A model's own loads and stores follow its own layout of an object.
    if (At.side() == Side::Host || !Used.Bytes || !At.here() ||
        (At.frame().Model && At.frame().At->Op != Opcode::Effect))
      return;
    for (const Value &Option : distinctOptions(At, Used.Address))
      if (const Term *Extent = extentOf(At, Option))
        checkAccess(At, {Option, Used.Bytes, Extent}, Used.How);
      else
        checkCallersBuffer(At, Option, Used.How);
    checkDimensions(At, Used);
  }

  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (At.side() == Side::Device || E.Is.By != Performer::Cuda ||
        (!E.does(Primitive::Copy) && !E.does(Primitive::Fill) &&
         !(E.Is.isOfWork() && E.Is.has(Operand::Bytes))))
      return;
    for (Operand End : {Operand::Subject, Operand::From})
      if (E.Is.has(End))
        for (const Value &Option : distinctOptions(At, E[End]))
          // Another rule reports a symbol that is no device variable.
          if (E.Is.SymbolEnd != End || !Option.Target->isPageable())
            checkTransfer(At, E, End, Option);
  }

private:
  /// Null if it is not known.
  static const Term *extentOf(FlowPoint &At, const Value &Option) {
    const Region &Buffer = *Option.Target;
    // An argument has the host's size, which is arch-dependent-layout's
    // concern.
    if (Buffer.In == Memory::DeviceStack && !Option.Trace &&
        Option.Number->isConstant())
      return At.solver().Terms.constant(INT64_MAX);
    if (Buffer.In != Memory::Shared || !Buffer.Variable ||
        Buffer.Variable.S->IsDefined)
      return At.extentOf(Buffer).term();
    // With no size at all, invalid-launch-config speaks.
    return At.launch() && !At.launch()->SharedBytes.isNull()
               ? At.launch()->SharedBytes.term()
               : nullptr;
  }

  /// The options of \p Pointer that can be checked. Buffers that take turns
  /// count as one if they are alike.
  SmallVector<Value, 2> distinctOptions(FlowPoint &At, const Value &Pointer) {
    SmallVector<Value, 2> All;
    for (const Value &Option : Pointer.options()) {
      if (Option.isNull() ||
          (Option.target() && Option.Target->K != Region::Kind::Data))
        continue;
      bool IsAlike = Option.target() && !All.empty() &&
                     Option.Number == All[0].Number &&
                     extentOf(At, Option) == extentOf(At, All[0]);
      if (!Option.target() ||
          (!All.empty() && !IsAlike && !Pointer.HasExactGuards)) {
        conclude(At.here(),
                 Conclusion::unknown(Option.target() ? Cause{Reason::Branch}
                                                     : causeOf(Option)));
        return {};
      }
      if (!IsAlike || Pointer.HasExactGuards)
        All.push_back(Option);
    }
    if (All.size() == 1 && !Pointer.HasExactGuards)
      All[0].Guard = nullptr;
    return All;
  }

  /// Most accesses are settled by the ranges of their parts.
  bool isPlainlySafe(FlowPoint &At, const AccessFault &Fault) {
    if (At.solver().decide(At.path(), Fault.Is.Holds) != false)
      return false;
    conclude(At.here(), Conclusion::safe());
    return true;
  }

  static Location lastBarrier(FlowPoint &At) {
    return At.launch() ? At.launch()->LastBarrier : Location();
  }

  static Occasion occasionOf(FlowPoint &At, StringRef Kind = "") {
    return {At.here(), {At.launch() ? At.launch()->Where : Location()}, Kind};
  }

  /// One missing guard overruns all that a kernel is given, as far as the next
  /// barrier: no thread may return before that.
  Finding &reportInKernel(StringRef Pattern, Location Where, const Launch &Run,
                          Location Barrier, const Twine &What,
                          const Value &Pointer) {
    Finding &F =
        report(Pattern, Where, "kernel " + quoted(Run.Spelling) + " " + What);
    F.Cause = causeAt(Run.Kernel.S->Where) + causeAt(Barrier) +
              (Pointer.Target->Variable ? bufferName(Pointer).str().str() : "");
    F.SuppressedBy = {overrunIsExplained(Pointer),
                      overrunIsExplained(Run.Kernel.S->Where)};
    return F;
  }

  void checkAccess(FlowPoint &At, const Reach &Made, Use How) {
    AccessFault Fault = Made.fault(At.solver().Terms);
    if (isPlainlySafe(At, Fault))
      return;
    Fault.Buffer = Made.Pointer.Target;
    GuardAdvice Guard(At, Fault);
    once(At, std::move(Fault), occasionOf(At),
         [=, this, Run = At.launch(), Where = At.here(),
          Barrier = lastBarrier(At)](Valuation ValueOf, StringRef Inputs) {
           const Region &Buffer = *Made.Pointer.Target;
           bool IsBefore = ValueOf(Made.Pointer.Number) < 0;
           StringRef Pattern = Buffer.In == Memory::Shared        ? "shared"
                               : Buffer.In == Memory::DeviceStack ? "local"
                                                                  : "global";
           Finding &F = reportInKernel(
               Pattern, Where, *Run, Barrier,
               verbOf(How) +
                   (IsBefore ? " before the start of " : " past the end of ") +
                   describeBuffer(Made.Pointer),
               Made.Pointer);
           F.Notes.push_back({{},
                              withInputs(Inputs) +
                                  describeThread(*Run, ValueOf) + " " +
                                  describeReach(Made, verbOf(How), ValueOf)});
           noteBuffer(F, Made.Pointer, ValueOf(Made.Extent));
           F.Picture = pictureOverrun(Made.overrun(verbOf(How)), Run,
                                      Guard.Path, ValueOf);
           noteLaunch(F, *Run, ValueOf);
           F.Help.emplace_back(
               IsBefore ? "skip the access where the index is negative, or "
                          "clamp the index to 0"
               : Pattern != "global"
                   ? "make the array large enough for every thread, or skip "
                     "the access in the threads that are past its end"
                   : "pass the number of elements to the kernel, and skip the "
                     "access unless the index is below it; or allocate more");
           Guard.addTo(F);
         });
  }

  /// Where a grid is rounded up from a size, that size is the extent of a
  /// caller's buffer along the same axis.
  void checkCallersBuffer(FlowPoint &At, const Value &Pointer, Use How) {
    const Launch *Run = At.launch();
    const Region &Buffer = *Pointer.Target;
    Cause Why = Buffer.Base ? causeOf(Pointer)
                            : Cause{Buffer.IsSummary ? Reason::Element
                                                     : Reason::NoContext};
    conclude(At.here(), Conclusion::unknown(Why));
    if (!Run || !Buffer.Base || Why.Is != Reason::Caller)
      return;
    // The library's own callers, as through a table, may keep to a multiple.
    const Frame *Entry = &At.frame();
    while (Entry->Caller)
      Entry = Entry->Caller;
    if (!At.program().isEntryPoint(Entry->Function.S->Key))
      return;
    TermPool &Terms = At.solver().Terms;
    for (size_t Axis = 0; Axis != 3; ++Axis) {
      std::optional<Division> Grid =
          asDivision(Terms, Run->Coordinates[Axis + 9]);
      if (!Grid || !Grid->RoundsUp || Grid->Size->hasOpaque() ||
          Polynomial(Grid->Size).Constant != 0 ||
          showsPadding(Run->Path, Grid->Size, *Buffer.Base))
        continue;
      std::optional<AxisPosition> Position =
          positionAlong(At.solver(), At.path(), Pointer.Number,
                        Run->Coordinates[Axis + 3], Grid->Share);
      if (!Position)
        continue;
      const Term *Index = Position->Index, *Size = Grid->Size;
      AccessFault Fault{
          .Is = {.Holds = Terms.lessOrEqual(Size, Index),
                 .Offset = Index,
                 .Extent = Size},
          .Margins = {Terms.add(Terms.subtract(Size, Index), -1)},
          .Guard = Pointer.Guard,
          .Address = Pointer.Number,
          // It ends where the first thread past that size would start.
          .Buffer = &Buffer,
          .BufferBytes = Pointer.Number,
          .IsMet = [Offset = Pointer.Number](const Arrival &Has,
                                             const Box &Witness) {
            return llvm::any_of(Has.Ranges, [&](const Arrival::Range &Each) {
              return Each.Offset &&
                     evaluate(Offset, Witness).contains(*Each.Offset);
            });
          }};
      GuardAdvice Guard(At, Fault);
      once(At, std::move(Fault), occasionOf(At),
           [=, this, Where = At.here(),
            Barrier = lastBarrier(At)](Valuation ValueOf, StringRef Inputs) {
             Finding &F = reportInKernel(
                 "unguarded-tail", Where, *Run, Barrier,
                 verbOf(How) + " " + describeBuffer(Pointer) +
                     " past the size that its grid is rounded up from",
                 Pointer);
             F.Severity = Level::Warning;
             F.Notes.push_back(
                 {{},
                  formatv("{0}{1} has index {2} along {3}, and the size is {4}",
                          withInputs(Inputs), describeThread(*Run, ValueOf),
                          toString(ValueOf(Index)), "xyz"[Axis],
                          toString(ValueOf(Size)))});
             F.Picture = pictureOverrun({Pointer, verbOf(How), Index, Size,
                                         nullptr, WitnessPicture::Space::Size},
                                        Run, Guard.Path, ValueOf);
             noteLaunch(F, *Run, ValueOf);
             F.Help.emplace_back(
                 "skip the access unless the index is below that size, or "
                 "check on the host "
                 "that the size is a multiple of the block's share");
             Guard.addTo(F);
           });
    }
  }

  /// An index that leaves its row stays in the array, but is as wrong. Row 0 is
  /// left alone, since code that means the whole array goes through it.
  void checkDimensions(FlowPoint &At, const MemoryUse &Used) {
    const Frame &Top = At.frame();
    if (!At.launch() || !Used.Address.target() ||
        (Top.At->Op != Opcode::Load && Top.At->Op != Opcode::Store))
      return;
    TermPool &Terms = At.solver().Terms;
    ArrayRef<Instruction> All = Top.code().Instructions;
    for (Register R = Top.At->A;
         R != NoRegister && All[R].Op == Opcode::Element &&
         All[R].A != NoRegister;
         R = All[R].A) {
      const Instruction &Column = All[R], &Row = All[Column.A];
      const Term *Index = Top[Column.B].term();
      if (!Column.IsSubscript || Column.Size < 2 || Row.Op != Opcode::Element ||
          !Row.IsSubscript || Row.Number != Column.Number * Column.Size ||
          !Index || !Top[Row.B].term() || Top[Row.B].asInteger())
        continue;
      const Term *Width = Terms.constant(Column.Size);
      AccessFault Fault{
          .Is = {.Holds =
                     Terms.negate(Terms.within(Index, {0, Column.Size - 1})),
                 .Offset = Index,
                 .Extent = Width},
          .Margins = {Index, Terms.add(Terms.subtract(Width, Index), -1)},
          .IsMet = [&Column](const Arrival &Has, const Box &) {
            std::optional<Wide> Own = Has.ValueOf(Column.B);
            return Own && (*Own < 0 || *Own >= Column.Size);
          }};
      if (isPlainlySafe(At, Fault))
        continue;
      once(At, std::move(Fault), occasionOf(At, "row"),
           [=, this, Run = At.launch(), Where = At.here(), Path = At.path(),
            Barrier = lastBarrier(At)](Valuation ValueOf, StringRef Inputs) {
             Finding &F =
                 reportInKernel("row", Where, *Run, Barrier,
                                verbOf(Used.How) + " outside a row of " +
                                    describeBuffer(Used.Address),
                                Used.Address);
             F.Severity = Level::Warning;
             F.Notes.push_back(
                 {{},
                  formatv("{0}{1} has index {2} in a row of {3}",
                          withInputs(Inputs), describeThread(*Run, ValueOf),
                          toString(ValueOf(Index)), toString(Width->Number))});
             F.Picture =
                 pictureOverrun({Used.Address, verbOf(Used.How), Index, Width,
                                 nullptr, WitnessPicture::Space::Row},
                                Run, Path, ValueOf);
             noteLaunch(F, *Run, ValueOf);
             F.Help.emplace_back("check the order of the indices and of the "
                                 "array's dimensions, or make the rows longer");
           });
    }
  }

  /// From the first byte that \p End of \p E uses to the last; null if unknown.
  static const Term *spanOf(TermPool &Terms, const EffectCall &E, Operand End) {
    const Term *Bytes = E[Operand::Bytes].term(),
               *Rows = E[Operand::Rows].term(),
               *Pitch =
                   E[End == Operand::From ? Operand::FromPitch : Operand::Pitch]
                       .term();
    if (!E.Is.IsPitched)
      return Bytes;
    return Bytes && Rows && Pitch
               ? Terms.add(Terms.multiply(Pitch, Terms.add(Rows, -1)), Bytes)
               : nullptr;
  }

  void checkTransfer(FlowPoint &At, const EffectCall &E, Operand End,
                     Value Pointer) {
    TermPool &Terms = At.solver().Terms;
    const Term *Bytes = spanOf(Terms, E, End),
               *Extent = At.extentOf(*Pointer.Target).term(),
               *Skipped = E.Is.SymbolEnd == End ? E[Operand::Offset].term()
                                                : Terms.Zero;
    if (!Bytes || !Extent || !Skipped)
      return conclude(At.here(), Conclusion::unknown(causeOf(
                                     Extent ? E[Operand::Bytes] : Pointer)));
    Pointer.Number = Terms.add(Pointer.Number, Skipped);
    Reach Made{Pointer, Bytes, Extent};
    AccessFault Fault = Made.fault(Terms);
    if (isPlainlySafe(At, Fault))
      return;
    bool IsSource = End == Operand::From || E.does(Primitive::Input);
    std::string Role = E.Is.isOfWork() ? describeParameter(E)
                       : IsSource      ? "source"
                                       : "destination";
    // An input comes from the outermost caller.
    std::vector<Location> Calls = At.callsFrom(
        Bytes->has(FreeVariable::Kind::Input) ? 0
                                              : E[Operand::Bytes].Counts.Depth);
    once(At, std::move(Fault), {At.here(), routeOf(Pointer)},
         [=, this, Where = At.here(), By = E.Callee.Spelling,
          IsOfWork = E.Is.isOfWork()](Valuation ValueOf, StringRef Inputs) {
           StringRef Verb = IsSource ? "reads" : "writes";
           Finding &F =
               report(IsOfWork ? "library" : "copy", Where,
                      formatv("{0} {1} {2} of its {3}", quoted(By), Verb,
                              ValueOf(Pointer.Number) < 0 ? "before the start"
                                                          : "past the end",
                              Role));
           F.SuppressedBy = {overrunIsExplained(Pointer)};
           F.Notes.push_back({{},
                              withInputs(Inputs) + "it " +
                                  describeReach(Made, Verb, ValueOf)});
           noteBuffer(F, Pointer, ValueOf(Extent));
           noteOutermostCall(F, Calls);
           F.Picture =
               pictureOverrun(Made.overrun(Verb), nullptr, nullptr, ValueOf);
           F.Help.emplace_back(
               IsOfWork ? "check the sizes, the increments and the leading "
                          "dimensions against the allocation"
                        : "compute its size in bytes from the same count "
                          "and the same type as the buffer's");
         });
  }
};

constexpr StringLiteral Patterns[] = {
    "global", "shared", "local", "row", "unguarded-tail", "copy", "library"};

} // namespace

extern const Rule OutOfBounds = {
    "out-of-bounds", Level::Error,
    "A kernel, a copy or a set goes past either end of its buffer", Patterns,
    create<BoundsCheck>};

} // namespace culint
