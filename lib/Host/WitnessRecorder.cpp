#include "Host/WitnessRecorder.h"

#include "Models/LibraryNames.h"
#include "Replay/Replay.h"
#include "Symbolic/Search.h"

#include "llvm/ADT/bit.h"

namespace culint {

using VariableKind = FreeVariable::Kind;

/// A larger program is not worth copying and building whole.
static constexpr size_t MaxUnits = 32;
static constexpr int64_t MaxArguments = 32;

static WitnessRecord::UnitName nameOf(const Module &M) {
  return {Name(M.Build.Source), Name(M.Build.Object)};
}

static Wide bitsOfOne(ScalarType Type) {
  return !Type.isFloat()   ? 1
         : Type.Bits == 32 ? llvm::bit_cast<uint32_t>(1.0F)
                           : llvm::bit_cast<uint64_t>(1.0);
}

/// What the witness leaves open plays no part in the fault, and is 1.
static int64_t valueOf(const Term *T, Box Values) {
  findVariable(T, [&](const Term &V) {
    const FreeVariable &Is = *V.Variable;
    Values.insert(
        {&V, Bounds::exactly(Is.Usual ? *Is.Usual
                                      : std::clamp(bitsOfOne(Is.Float),
                                                   V.Range.Min, V.Range.Max))});
    return false;
  });
  return static_cast<int64_t>(evaluate(T, Values).Min);
}

namespace {

/// Makes up the arguments of calls, and the buffers that they point to.
class ArgumentMaker {
public:
  ArgumentMaker(const Circumstances &Fault, const Box &Values,
                WitnessRecord &Into)
      : Fault(Fault), Values(Values), Into(Into) {}

  /// None if a pointer among them is to code.
  std::optional<std::vector<WitnessRecord::Argument>>
  make(const Symbol &Function, ArrayRef<GivenScalar> Scalars) {
    std::vector<WitnessRecord::Argument> All;
    for (Name Each : Function.Code->Parameters)
      All.push_back({Each});
    for (const Instruction &I : Function.Code->Instructions)
      if (I.Op == Opcode::Parameter)
        All[I.Number].ObjectBytes = I.Size;
    for (const GivenScalar &Each : Scalars) {
      Value V = chosenOption(Each.V);
      if (V.function() || V.table())
        return std::nullopt;
      WitnessRecord::Scalar &Own =
          All[Each.Argument].Parts.emplace_back(Each.At, Each.Type);
      const Region *R = V.target();
      if (R && R->K == Region::Kind::Data &&
          !isStream(*R, All[Each.Argument].Spelling)) {
        Own.Into = indexOf(*R, Each.Extent);
        Own.Type = ScalarType::pointer();
        if (R == Fault.Buffer && All[Each.Argument].ObjectBytes == 0 &&
            !Into.RacingArgument)
          Into.RacingArgument = Each.Argument;
      }
      Own.Bits = Own.Into || V.term() ? valueOf(V.Number, Values)
                 : R || Each.Type.isPointer()
                     ? 0
                     : static_cast<int64_t>(bitsOfOne(Each.Type));
    }
    if (llvm::any_of(All, [](const WitnessRecord::Argument &Each) {
          return Each.ObjectBytes == 0 && Each.Parts.empty();
        }))
      return std::nullopt;
    return All;
  }

private:
  /// The IR has no types, and a caller's stream is a pointer like any other.
  static bool isStream(const Region &R, Name Spelling) {
    return R.Base && !R.IsKernelArgument &&
           Spelling.str().contains_insensitive("stream");
  }

  Value chosenOption(const Value &V) const {
    for (const Value &Option : V.options())
      if (Option.Guard && valueOf(Option.Guard, Values) != 0)
        return Option;
    return V.options().front();
  }

  uint32_t indexOf(const Region &R, const Term *Extent) {
    auto [Known, IsNew] = Indices.try_emplace(&R, Into.Buffers.size());
    if (&R == Fault.Buffer && Fault.Extent)
      Extent = Fault.Extent;
    // The witness makes a caller's other tensors as small as it may, and an
    // overrun of those would prove nothing.
    else if (&R != Fault.Buffer && R.IsOfTensor && R.Base)
      Extent = nullptr;
    if (IsNew)
      Into.Buffers.push_back(
          {Extent ? std::optional(valueOf(Extent, Values)) : std::nullopt,
           R.ReadAs});
    return Known->second;
  }

  const Circumstances &Fault;
  const Box &Values;
  WitnessRecord &Into;
  DenseMap<const Region *, uint32_t> Indices;
};

} // namespace

void WitnessRecorder::startAt(Definition Function, const Call &Arguments,
                              bool IsMain) {
  Entry = Function;
  Given = Arguments;
  StartsProgram = IsMain;
}

void WitnessRecorder::noteDecision(const Term *Condition) {
  const Term *Count = StartsProgram && !TestsCount ? Given[0].term() : nullptr;
  TestsCount |= Count && mentions(Condition, Count);
}

Box WitnessRecorder::complete(const Circumstances &Fault) const {
  Query Q;
  Q.addPath(Fault.Path);
  if (Fault.Also)
    Q.add(Fault.Also);
  Box Values = Fault.Values;
  if (Solution Found = solveWithDefaults(std::move(Q), Fault.Values))
    for (const Box::Entry &New : Found.Values)
      Values.insert(New);
  return Values;
}

std::optional<std::vector<std::string>>
WitnessRecorder::commandLine(const Box &Values) const {
  const Term *Count = M.Reads.Inputs.lookup(extendKey(keyOfParameter(0), 0));
  DenseSet<const Term *> Named = {Count};
  std::vector<std::string> Words;
  for (int64_t Index = 1; Index != MaxArguments; ++Index) {
    // From `argv` to its element, to the text, and to the number that is read
    // from that.
    uint64_t Element =
        extendKey(extendKey(keyOfParameter(1), 0), 8 * PointerSize * Index);
    const Term *Number = M.Reads.Inputs.lookup(
        extendKey(extendKey(extendKey(Element, 0), 0), 0));
    if (!Number)
      continue;
    Named.insert(Number);
    Words.resize(Index, "1");
    int64_t Bits = valueOf(Number, Values);
    ScalarType Float = Number->Variable->Float;
    Words.back() = Float ? formatv("{0}", toDouble(Bits, Float)).str()
                         : std::to_string(Bits);
  }
  for (auto [V, Range] : Values)
    if (const FreeVariable &Is = *V->Variable;
        Is.K == VariableKind::Input && !Named.contains(V) &&
        (Is.Usual ? *Is.Usual != Range.Min : !Is.IsPointer))
      return std::nullopt;
  if (Values.contains(Count) ||
      (TestsCount &&
       llvm::none_of(Named, [&](const Term *V) { return Values.contains(V); })))
    Words.resize(
        std::clamp<int64_t>(valueOf(Count, Values) - 1, 0, MaxArguments), "1");
  return Words;
}

static WitnessRecord::Target targetOf(const Program &P) {
  WitnessRecord::Target Into;
  llvm::SetVector<const Module *> All;
  llvm::SetVector<const Program *> Links;
  Links.insert(&P);
  for (size_t Next = 0; Next != Links.size(); ++Next) {
    const Program &Each = *Links[Next];
    All.insert_range(Each.Members);
    Links.insert_range(Each.Libraries);
    Into.NeedsOtherLibraries |=
        Each.HasForeignLibraries || !Each.Link.UnknownObjects.empty();
  }
  auto HasMain = [](const Module *Each) {
    return Each->find(Name("main"), Side::Host) != nullptr;
  };
  if (All.size() > MaxUnits || llvm::count_if(All, HasMain) > 1)
    return Into;
  for (const Module *Each : All) {
    Into.Units.push_back(nameOf(*Each));
    for (const Reached &Used : Each->reached(Side::Host)) {
      if (StringRef Key = Used.S->Key.str();
          Used.S->IsDefined && Key.consume_front("PyInit_"))
        Into.PythonModule = Name(Key);
      StringRef Own = Used.S->LibraryName.str();
      Into.ReadsFiles |= opensFile(Own);
      if (StringRef Library = toolkitLibraryOf(Own);
          !Library.empty() && !llvm::is_contained(Into.Libraries, Library))
        Into.Libraries.push_back(Library.str());
    }
  }
  return Into;
}

/// Whether the host comes to \p Run's shape by code that is not followed, so
/// that the witness's inputs may well give another.
static bool isShapedUnseen(const Launch &Run) {
  auto IsComputed = [](const Term &V) {
    return !V.Variable->Arguments.empty();
  };
  return llvm::any_of(ArrayRef(Run.Coordinates).drop_front(6),
                      std::mem_fn(&Term::hasOpaque)) ||
         llvm::any_of(assumptionsOf(Run.Path), [&](const Assumption *Each) {
           return Each->K == Assumption::Kind::Branch &&
                  findVariable(Each->Holds, IsComputed);
         });
}

WitnessRecord WitnessRecorder::record(const Circumstances &Fault) const {
  if (!Whole)
    Whole = targetOf(M.P);
  WitnessRecord New{.Whole = *Whole, .MayWait = M.MayWait};
  Box Values = complete(Fault);
  ArgumentMaker Arguments(Fault, Values, New);
  const Launch *Run = Fault.Run;
  if (Run && Run->Kernel.S->isKernel()) {
    const Symbol &Kernel = *Run->Kernel.S;
    New.MayNotEnd = Run->MayNotEnd;
    New.Kernel = {Kernel.Key, Kernel.Spelling, nameOf(*Run->Kernel.In),
                  Run->CallsIndirectly ? std::nullopt
                                       : Arguments.make(Kernel, Run->Given)};
    for (size_t Axis : {3, 4, 5, 0, 1, 2}) {
      const Term *Size = Run->Coordinates[Axis + 6];
      Wide Own = Fault.Sizes && (Axis < 3 || Size->hasOpaque())
                     ? (*Fault.Sizes)[Axis]
                     : valueOf(Size, Values);
      New.Shape.push_back(static_cast<int64_t>(
          std::max(Own, Values.contains(Run->Coordinates[Axis])
                            ? Values[Run->Coordinates[Axis]].Min + 1
                            : 1)));
    }
    const Term *Shared = Run->SharedBytes.term();
    New.Shape.push_back(Shared && !Shared->hasOpaque()
                            ? valueOf(Shared, Values)
                            : WitnessRecord::UnknownSharedBytes);
  }
  bool CanCall = Entry && !M.CallsUnknownPointer &&
                 !(New.Kernel && New.Kernel->Arguments && isShapedUnseen(*Run));
  if (CanCall)
    New.FromPython = Python.callOf(
        *Entry.S, Given,
        {Fault.Path, [&](const Term *T) { return valueOf(T, Values); },
         [&](PathCondition Path) {
           return llvm::all_of(assumptionsOf(Path),
                               [&](const Assumption *Each) {
                                 return evaluate(Each->Holds, Values).Max != 0;
                               });
         },
         Fault.Buffer});
  if (StartsProgram) {
    New.CommandLine = commandLine(Values);
  } else if (Entry && Entry.S->Links == Linkage::Strong) {
    // Nothing says what a caller's objects hold.
    bool IsPlain = llvm::none_of(
        llvm::make_second_range(M.Reads.Inputs), [](const Term *Each) {
          return Each->is(Term::Kind::Variable) && Each->Variable->Owner;
        });
    SmallVector<GivenScalar> Scalars;
    for (const Instruction &I : Entry.S->Code->Instructions) {
      IsPlain &=
          I.Op != Opcode::Result && (I.Op != Opcode::Parameter || I.Size == 0);
      if (I.Op == Opcode::Parameter)
        Scalars.push_back(
            {static_cast<uint32_t>(I.Number), 0, I.Type, Given[I.Number]});
    }
    std::optional<uint32_t> Racing = New.RacingArgument;
    New.Entry = {Entry.S->Key, Entry.S->Spelling, nameOf(*Entry.In),
                 IsPlain && CanCall ? Arguments.make(*Entry.S, Scalars)
                                    : std::nullopt};
    New.RacingArgument = Racing;
  }
  return New;
}

} // namespace culint
