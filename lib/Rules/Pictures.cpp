// No term is made here, so a picture cannot change what the rules find.

#include "Rules/Pictures.h"

#include "Kernel/Races.h"
#include "Rules/ThreadCheck.h"

namespace culint {
namespace {

using VariableKind = FreeVariable::Kind;
using ThreadRun = WitnessPicture::ThreadRun;

/// Where each kind starts in Launch::Coordinates.
constexpr size_t BlockIdx = 3, BlockDim = 6, GridDim = 9;
/// A browser's numbers are exact up to 2^53, and it adds a few of these.
constexpr Wide MaxMagnitude = Wide{1} << 50;
constexpr int64_t MaxBlockThreads = 1024;

std::optional<int64_t> exactly(const Bounds &Known) {
  if (!Known.isPoint() || magnitude(Known.Min) > MaxMagnitude)
    return std::nullopt;
  return static_cast<int64_t>(Known.Min);
}

std::optional<int64_t> valueOf(const Term *T, const Box &Values) {
  return T ? exactly(evaluate(T, Values)) : std::nullopt;
}

/// As the finding's notes have it.
std::optional<int64_t> valueOf(const Term *T, TermValues ValueOf) {
  return exactly(Bounds::exactly(ValueOf(T)));
}

/// Adds the values of \p T's variables, as far as a witness may choose them.
void addValues(Box &Into, const Term *T, TermValues ValueOf) {
  findVariable(T, [&](const Term &V) {
    if (!V.hasOpaque())
      Into.insert({&V, Bounds::exactly(ValueOf(&V))});
    return false;
  });
}

void assign(Box &Values, const Term *Coordinate, Wide Number) {
  if (Coordinate->is(Term::Kind::Variable))
    Values[Coordinate] = Bounds::exactly(Number);
}

/// The conditions of \p Path that one thread of a block may pass, and another
/// fail.
SmallVector<const Term *> threadGuardsOf(const Launch &Run,
                                         PathCondition Path) {
  SmallVector<const Term *> Guards;
  for (const Assumption *Each : assumptionsOf(Path, lengthOf(Run.Path)))
    if (const Term *Holds = LaneEvaluator::conditionOf(*Each);
        Holds && Holds->varies(~unsigned{ByBlock}))
      Guards.push_back(Holds);
  return Guards;
}

/// The degree of \p T as a polynomial in \p A and \p B; above 1 if it is none.
unsigned degreeIn(const Term *T, const Term *A, const Term *B) {
  if (T->is(Term::Kind::Variable))
    return T == A || T == B;
  unsigned Max = 0, Sum = 0;
  for (const Term *Each : T->Operands) {
    unsigned Own = degreeIn(Each, A, B);
    Max = std::max(Max, Own);
    Sum += Own;
  }
  return T->is(Term::Kind::Sum) || T->is(Term::Kind::Wrap) ? Max
         : T->is(Term::Kind::Product)                      ? Sum
                                                           : 2 * Max;
}

/// Evaluates one access in the threads beside that of the witness.
class Surroundings {
public:
  Surroundings(const Launch &Run, const Term *Offset, Box Values)
      : Run(Run), Offset(Offset), Values(std::move(Values)) {}

  /// Adds nothing unless the values give the offset that \p Into has.
  void addTo(WitnessPicture::Access &Into, const WitnessPicture &Of,
             ArrayRef<const Term *> Guards) {
    if (!Into.Offset || valueOf(Offset, Values) != Into.Offset)
      return;
    Axis = Into.Axis = chooseAxis();
    Into.IsInLoop = Offset->has(VariableKind::Iteration);
    std::optional<int64_t> Threads = Of.Block[Axis];
    if (!Threads || *Threads > MaxBlockThreads)
      return;
    int64_t Block = Into.Index[BlockIdx + Axis];
    Into.Spread = findLayout(*Threads, Of.Grid[Axis].value_or(Block + 1));
    Into.Peers = findPeers(Guards, Block, *Threads);
  }

private:
  /// The first that the offset goes by, of the thread's or else the block's.
  uint32_t chooseAxis() const {
    for (uint32_t Index = 0; Index != BlockDim; ++Index)
      if (const Term *Each = Run.Coordinates[Index];
          !Each->isConstant() && mentions(Offset, Each))
        return Index % 3;
    return 0;
  }

  std::optional<int64_t> offsetIn(int64_t Thread, int64_t Block) {
    assign(Values, Run.Coordinates[Axis], Thread);
    assign(Values, Run.Coordinates[BlockIdx + Axis], Block);
    return valueOf(Offset, Values);
  }

  std::optional<WitnessPicture::Layout> findLayout(int64_t Threads,
                                                   int64_t Blocks) {
    if (degreeIn(Offset, Run.Coordinates[Axis],
                 Run.Coordinates[BlockIdx + Axis]) > 1)
      return std::nullopt;
    std::optional<int64_t> Start = offsetIn(0, 0), NextThread = offsetIn(1, 0),
                           NextBlock = offsetIn(0, 1);
    if (!Start || !NextThread || !NextBlock)
      return std::nullopt;
    WitnessPicture::Layout Line{*Start, *NextThread - *Start,
                                *NextBlock - *Start};
    // An index that wraps on the way is off the line at a corner.
    for (int64_t Thread : {int64_t{0}, Threads - 1})
      for (int64_t Block : {int64_t{0}, Blocks - 1})
        if (offsetIn(Thread, Block) != Line.Start +
                                           (Wide{Thread} * Line.ThreadStep) +
                                           (Wide{Block} * Line.BlockStep))
          return std::nullopt;
    return Line;
  }

  std::vector<ThreadRun> findPeers(ArrayRef<const Term *> Guards, int64_t Block,
                                   int64_t Threads) {
    std::vector<ThreadRun> Runs;
    for (int64_t Thread = 0; Thread < Threads; ++Thread) {
      std::optional<int64_t> At = offsetIn(Thread, Block);
      if (At && llvm::all_of(Guards, [&](const Term *Each) {
            return !evaluate(Each, Values).contains(0);
          }))
        append(Runs, Thread, *At);
    }
    return Runs;
  }

  static void append(std::vector<ThreadRun> &Runs, int64_t Thread, int64_t At) {
    if (!Runs.empty() && Runs.back().First + Runs.back().Count == Thread) {
      ThreadRun &Last = Runs.back();
      if (Last.Count == 1)
        Last.Step = At - Last.Offset;
      if (At == Last.Offset + (Last.Count * Last.Step)) {
        ++Last.Count;
        return;
      }
    }
    Runs.push_back({Thread, 1, At});
  }

  const Launch &Run;
  const Term *Offset;
  Box Values;
  uint32_t Axis = 0;
};

WitnessPicture pictureOf(WitnessPicture::Kind Shows, const Value &Pointer) {
  return {.Shows = Shows,
          .Buffer = bufferName(Pointer),
          .IsShared = Pointer.Target->In == Memory::Shared};
}

void addShape(WitnessPicture &Into, const Launch &Run, const Box &Values) {
  for (size_t Axis = 0; Axis != 3; ++Axis) {
    Into.Block.push_back(valueOf(Run.Coordinates[BlockDim + Axis], Values));
    Into.Grid.push_back(valueOf(Run.Coordinates[GridDim + Axis], Values));
  }
}

Box coordinatesOf(const Launch &Run, TermValues ValueOf) {
  Box Values;
  for (const Term *Each : Run.Coordinates)
    addValues(Values, Each, ValueOf);
  return Values;
}

/// A summary has no extents, but a declaration or the launch may.
std::optional<int64_t> extentOf(const Region &Buffer, const Launch &Run,
                                const Box &Values) {
  if (Buffer.Base)
    return std::nullopt;
  if (Buffer.In == Memory::Shared && Buffer.Variable &&
      !Buffer.Variable.S->IsDefined)
    return valueOf(Run.SharedBytes.term(), Values);
  if (Buffer.DeclaredBytes > 0)
    return Buffer.DeclaredBytes;
  for (const GivenScalar &Each : Run.Given)
    if (Each.V.target() == &Buffer)
      return valueOf(Each.Extent, Values);
  return std::nullopt;
}

/// The inputs and the block's size. The threads of a witness each have their
/// own coordinates and iterations, which its Values do not keep apart.
Box commonValues(const Launch &Run, const LaunchWitness &Witness) {
  Box Values = Witness.Values;
  Values.removeIf([](const Box::Entry &Each) {
    return !Each.first->has(VariableKind::Input);
  });
  for (size_t Axis = 0; Axis != 3; ++Axis)
    assign(Values, Run.Coordinates[BlockDim + Axis],
           Witness.Under->Shape[Axis]);
  return Values;
}

std::optional<WitnessPicture> pictureThreads(WitnessPicture::Kind Shows,
                                             const Launch &Run,
                                             const LaunchWitness &Witness) {
  const ThreadEvent &Last = *Witness.Threads.back().Event;
  if (!Last.Buffer)
    return std::nullopt;
  Value Pointer{.K = Value::Kind::Address, .Trace = Last.Trace};
  Pointer.Target = Last.Buffer;
  WitnessPicture New = pictureOf(Shows, Pointer);
  Box Common = commonValues(Run, Witness);
  addShape(New, Run, Common);
  New.Block.assign(Witness.Under->Shape.begin(), Witness.Under->Shape.end());
  New.TriesBlock = Witness.Under->TriesBlock;
  New.Extent = extentOf(*Last.Buffer, Run, Common);
  for (const ThreadWitness &Who : Witness.Threads) {
    const ThreadEvent &Event = *Who.Event;
    WitnessPicture::Access Own{
        .Verb = Name(Event.isAccess() ? verbOf(Event) : "uses"),
        .Where = Event.At->Where,
        .Offset =
            Who.Offset ? exactly(Bounds::exactly(*Who.Offset)) : std::nullopt,
        .Length = Event.Bytes};
    Box Values = Common;
    for (auto [Coordinate, Index] : llvm::zip(Run.Coordinates, Who.Index)) {
      Own.Index.push_back(static_cast<int64_t>(Index));
      assign(Values, Coordinate, Index);
    }
    Surroundings(Run, Event.Offset, std::move(Values))
        .addTo(Own, New, threadGuardsOf(Run, Event.Path));
    New.Accesses.push_back(std::move(Own));
  }
  return New;
}

} // namespace

std::optional<WitnessPicture> pictureOverrun(const Overrun &Made,
                                             const Launch *Run,
                                             PathCondition Path,
                                             TermValues ValueOf) {
  WitnessPicture New = pictureOf(WitnessPicture::Kind::Overrun, Made.Pointer);
  New.In = Made.In;
  New.Extent = valueOf(Made.Extent, ValueOf);
  WitnessPicture::Access Own{
      .Verb = Name(Made.Verb),
      .Offset = valueOf(Made.Offset, ValueOf),
      .Length = Made.Length ? valueOf(Made.Length, ValueOf).value_or(0) : 1};
  if (!New.Extent || !Own.Offset || Own.Length <= 0)
    return std::nullopt;
  if (Run) {
    Box Values = coordinatesOf(*Run, ValueOf);
    addShape(New, *Run, Values);
    for (const Term *Each : ArrayRef(Run->Coordinates).take_front(BlockDim))
      Own.Index.push_back(static_cast<int64_t>(ValueOf(Each)));
    SmallVector<const Term *> Guards = threadGuardsOf(*Run, Path);
    if (Made.Pointer.Guard)
      Guards.push_back(Made.Pointer.Guard);
    for (const Term *Each : Guards)
      addValues(Values, Each, ValueOf);
    addValues(Values, Made.Offset, ValueOf);
    Surroundings(*Run, Made.Offset, std::move(Values)).addTo(Own, New, Guards);
  }
  New.Accesses.push_back(std::move(Own));
  return New;
}

std::optional<WitnessPicture>
pictureShortGrid(const Launch &Run, size_t Axis, const Value &Pointer,
                 const Term *Wanted, const Term *Share, TermValues ValueOf) {
  WitnessPicture New = pictureOf(WitnessPicture::Kind::Uncovered, Pointer);
  New.In = WitnessPicture::Space::Size;
  New.Extent = valueOf(Wanted, ValueOf);
  New.Axis = Axis;
  New.Share = valueOf(Share, ValueOf).value_or(0);
  addShape(New, Run, coordinatesOf(Run, ValueOf));
  if (!New.Extent || New.Share <= 0 || !New.Grid[Axis])
    return std::nullopt;
  return New;
}

std::optional<WitnessPicture> pictureRace(const KernelSummary &Kernel,
                                          const Race &Pair) {
  std::optional<WitnessPicture> New =
      pictureThreads(WitnessPicture::Kind::Race, *Kernel.Run, Pair.Witness);
  if (New && Pair.IsUpdate)
    for (WitnessPicture::Access &Each : New->Accesses)
      Each.Verb = Name("updates");
  return New;
}

std::optional<WitnessPicture> pictureMisaligned(const KernelSummary &Kernel,
                                                const LaunchWitness &Witness,
                                                int64_t Alignment,
                                                int64_t Past) {
  std::optional<WitnessPicture> New =
      pictureThreads(WitnessPicture::Kind::Misaligned, *Kernel.Run, Witness);
  if (!New || !New->Accesses[0].Offset)
    return std::nullopt;
  // A member of a vector is not where the access of the whole vector starts.
  WitnessPicture::Access &Own = New->Accesses[0];
  if (llvm::mod(*Own.Offset, Alignment) != Past)
    return std::nullopt;
  New->Alignment = Alignment;
  return New;
}

} // namespace culint
