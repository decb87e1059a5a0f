#include "Ptx/Paths.h"
#include "Rules/Check.h"
#include "Rules/FixVotes.h"
#include "Rules/PtxOperandRuns.h"
#include "Rules/PtxStatements.h"
#include "Rules/Wording.h"
#include "Support/Text.h"

namespace culint {
namespace {

struct RegisterClass {
  StringLiteral Letter;
  unsigned Bits;
  bool IsFloating;
  /// A C++ type that fits it.
  StringLiteral Type;
};

constexpr RegisterClass Classes[] = {{"h", 16, false, "unsigned short"},
                                     {"r", 32, false, "unsigned"},
                                     {"l", 64, false, "unsigned long long"},
                                     {"q", 128, false, "__int128"},
                                     {"f", 32, true, "float"},
                                     {"d", 64, true, "double"}};

const RegisterClass *classOf(const AsmOperand &Operand) {
  for (const RegisterClass &Class : Classes)
    if (Class.Letter == Operand.letters())
      return &Class;
  return nullptr;
}

const RegisterClass *classFor(unsigned Bits, bool IsFloating) {
  for (const RegisterClass &Class : Classes)
    if (Class.Bits == Bits && Class.IsFloating == IsFloating)
      return &Class;
  return nullptr;
}

const RegisterClass *classOfType(const AsmOperand &Operand) {
  return classFor(8 * Operand.Size, Operand.Is == AsmOperand::Type::Floating);
}

/// `"+r"(sum)`
std::string bound(const Twine &Constraint, StringRef Expression) {
  return ("\"" + Constraint + "\"(" + Expression + ")").str();
}

std::string withLetter(const AsmOperand &Operand, StringRef Letter) {
  return (Operand.Constraint.str().drop_back(Operand.letters().size()) + Letter)
      .str();
}

Change constrain(const AsmStatement &Statement, uint32_t Index,
                 const Twine &Constraint) {
  return {.K = Change::Kind::ReplaceConstraint,
          .At = Statement.Written,
          .Indices = {Index},
          .Old = Statement.Operands[Index].Constraint.str().str(),
          .New = Constraint.str()};
}

/// Whether the operand's register starts with its value.
bool isFilled(const AsmStatement &Statement, unsigned Index) {
  return !Statement.Operands[Index].isWriteOnly() ||
         llvm::any_of(Statement.Operands, [&](const AsmOperand &Input) {
           return Input.tiedTo() == Index;
         });
}

/// An operand of the same kind that the text names where it may have meant
/// \p Missing: an input more than once, or an output twice in the same way.
std::optional<unsigned> findStandIn(const AsmStatement &Statement,
                                    unsigned Missing) {
  const ptx::Code &Ptx = ptxOf(Statement);
  const AsmOperand &Wanted = Statement.Operands[Missing];
  for (unsigned Index : {Missing - 1, Missing + 1})
    if (Index < Statement.Operands.size() && !Wanted.isOutput() &&
        Statement.Operands[Index].Constraint == Wanted.Constraint &&
        llvm::count(Ptx.Mentions, Index) > 1)
      return Index;
  for (const ptx::Instruction &I : Ptx.Instructions)
    for (const ptx::Argument &A : I.Arguments)
      for (const ptx::Register &R : A.Registers)
        if (R.Operand && *R.Operand < Statement.Operands.size() &&
            Statement.Operands[*R.Operand].Constraint == Wanted.Constraint &&
            llvm::count(A.Registers, R) > 1)
          return R.Operand;
  return std::nullopt;
}

class PtxOperandCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void checkModule(const Module &M) override {
    forEachPtxStatement(M, [&](const CodePoint &Point, bool IsEmitted) {
      const AsmStatement &Statement = Point.statement();
      if (!Checked.insert({&Statement, IsEmitted}).second)
        return;
      // A wrong number makes every other operand look wrong too.
      if (checkNumbers(Point, M.Build.ByNvcc, IsEmitted))
        return;
      FixRequest Retyped = retype(Point);
      for (unsigned Index = 0; Index != Statement.Operands.size(); ++Index) {
        if (M.Build.ByNvcc)
          checkType(Point, Index, Retyped);
        if (IsEmitted)
          checkWidth(Point, Index);
        checkReadBeforeWrite(Point, Index);
        checkMentioned(Point, Index);
      }
      checkRuns(Point);
    });
  }

  void onAsm(FlowPoint &At, const AsmVisit &Visit) override {
    for (unsigned Index : Visit.Initialised) {
      if (Visit.Path.back().In->IsLibrary || isFilled(Visit.Statement, Index))
        continue;
      const ptx::Instruction *Write = ptx::findSkippedWrite(Visit.Ptx, Index);
      Location Use = Write ? findUseOfOutput(Visit.Path, Index,
                                             /*Unguarded=*/true)
                           : Location();
      if (Use)
        At.atFixpoint([this, Path = Visit.Path, Index, Write, Use] {
          Finding &F = reportWriteOnly(
              "conditional-write", Path.back(), Index,
              quoted(Write->Opcode) +
                  " may not write it, and its old value is then lost");
          noteCalls(F, Path);
          F.Notes.push_back({Use, "the value is used here"});
        });
    }
  }

private:
  /// Operands that share a fault share a finding, at the first of them.
  Finding &reportOperand(StringRef Pattern, const CodePoint &Point,
                         unsigned Index, const Twine &Message,
                         StringRef Cause) {
    const AsmOperand &Operand = Point.statement().Operands[Index];
    Finding &F = report(
        Pattern, Operand.Where ? Operand.Where : Point.instruction().Where,
        formatv("operand %{0}, {1}, ", Index,
                bound(Operand.Constraint.str(), Operand.Spelling.str()))
                .str() +
            Message);
    F.Cause = causeOf(Point.statement(), Cause);
    noteMacro(F, Point);
    return F;
  }

  Finding &reportWriteOnly(StringRef Pattern, const CodePoint &Point,
                           unsigned Index, const Twine &Why) {
    const AsmStatement &Statement = Point.statement();
    const ptx::Code &Ptx = ptxOf(Statement);
    Finding &F =
        reportOperand(Pattern, Point, Index, "is write-only, but " + Why, "=");
    auto Find = Pattern == "output-read" ? ptx::findReadBeforeWrite
                                         : ptx::findSkippedWrite;
    std::string Fixed;
    FixRequest &Wanted =
        F.RequestedFix.emplace(FixRequest{"use '+' for '='", true});
    for (auto [Other, Operand] : llvm::enumerate(Statement.Operands)) {
      // The text may have meant the operand that it leaves out.
      Wanted.IsSafe &= Ptx.mentions(Other) || Operand.tiedTo();
      if (isFilled(Statement, Other) || !Find(Ptx, Other))
        continue;
      Fixed += (Fixed.empty() ? "" : ", ") +
               bound("+" + Operand.letters(), Operand.Spelling.str());
      Wanted.Changes.push_back(constrain(
          Statement, Other, "+" + Operand.Constraint.str().drop_front()));
    }
    F.Help.push_back("use '+', which passes the old value in:\n" + Fixed);
    return F;
  }

  /// Clang numbers a hidden input after the list for each `+`; nvcc does not.
  bool checkNumbers(const CodePoint &Point, bool ByNvcc, bool IsEmitted) {
    const std::vector<AsmOperand> &All = Point.statement().Operands;
    size_t Count = All.size();
    if (!ByNvcc)
      Count += llvm::count_if(All, std::mem_fn(&AsmOperand::isReadWrite));
    const std::vector<unsigned> &Mentions = ptxOf(Point.statement()).Mentions;
    auto Past = llvm::find_if(Mentions, [&](unsigned N) { return N >= Count; });
    if (Past == Mentions.end() || !IsEmitted)
      return Past != Mentions.end();
    Finding &F =
        report("number-past-list", Point.instruction().Where,
               formatv("the text names %{0}, but the statement has {1}", *Past,
                       countOf(All.size(), "operand")));
    F.Cause = causeOf(Point.statement(), "number");
    noteMacro(F, Point);
    F.Help.push_back(
        All.empty()
            ? "add the operand"
            : formatv("add the operand, or number them from %0 to %{0}: "
                      "outputs first, and a '+' operand once",
                      All.size() - 1)
                  .str());
    return true;
  }

  /// Gives each operand the constraint of its type. Has no changes unless the
  /// text suits them all.
  FixRequest retype(const CodePoint &Point) {
    const AsmStatement &Statement = Point.statement();
    FixRequest Wanted{.Title = "use the constraint of its type",
                      .IsSafe = true};
    std::string Letters;
    bool Suits = true;
    for (auto [Index, Operand] : llvm::enumerate(Statement.Operands)) {
      const RegisterClass *Class = classOf(Operand);
      const RegisterClass *Fitting = classOfType(Operand);
      if (!Class || Fitting == Class || Operand.Is == AsmOperand::Type::Other)
        continue;
      // A 32-bit address is meant to be an offset into shared memory.
      Suits &= Fitting && Fitting->IsFloating == Class->IsFloating &&
               !findMisfit(Point, Index, Fitting) &&
               (Operand.Is != AsmOperand::Type::Pointer ||
                findMisfit(Point, Index, Class));
      if (!Suits)
        break;
      Wanted.Changes.push_back(
          constrain(Statement, Index, withLetter(Operand, Fitting->Letter)));
      Letters += std::to_string(Index) + Fitting->Letter.str();
    }
    if (!Suits)
      Wanted.Changes.clear();
    Wanted.Ballot = ballotOn("types", Statement.Written);
    suppress(voteOn("types", Statement.Written, Suits ? Letters : ""));
    return Wanted;
  }

  /// nvcc converts no operand, not even a literal.
  void checkType(const CodePoint &Point, unsigned Index,
                 const FixRequest &Retyped) {
    const AsmOperand &Operand = Point.statement().Operands[Index];
    const RegisterClass *Class = classOf(Operand);
    if (!Class || Operand.Is == AsmOperand::Type::Other)
      return;
    const RegisterClass *Fitting = classOfType(Operand);
    if (Fitting == Class)
      return;
    constexpr StringLiteral Nouns[] = {"an integer", "a floating-point number",
                                       "a pointer"};
    Finding &F = reportOperand(
        "operand-type", Point, Index,
        formatv("is {1} of {0} bits, but \"{2}\" takes {4} of {3}",
                8 * Operand.Size, Nouns[static_cast<size_t>(Operand.Is)],
                Class->Letter, Class->Bits, Nouns[Class->IsFloating]),
        "width");
    F.RequestedFix = Retyped;
    StringRef Spelling = Operand.Spelling.str();
    std::optional<Use> Wanted = findMisfit(Point, Index, Fitting);
    if (Fitting && !Wanted)
      F.Help.push_back("use the constraint of its type:\n" +
                       bound(withLetter(Operand, Fitting->Letter), Spelling));
    if (Operand.Is == AsmOperand::Type::Pointer && Class->Bits == 32)
      F.Help.push_back(
          "for shared memory, pass its 32-bit offset:\n" +
          bound("r",
                formatv("(unsigned)__cvta_generic_to_shared({0})", Spelling)
                    .str()));
    else if (F.Help.empty())
      F.Help.push_back(
          formatv("bind a variable of type '{0}' instead", Class->Type));
  }

  struct Use {
    const ptx::Instruction *By;
    const ptx::Argument *As;
  };

  /// A use of the operand that a register of \p Class does not suit.
  static std::optional<Use> findMisfit(const CodePoint &Point, unsigned Index,
                                       const RegisterClass *Class) {
    for (const ptx::Instruction &I : ptxOf(Point.statement()).Instructions)
      for (const ptx::Argument &A : I.Arguments) {
        // In an address, only the first is a register.
        ArrayRef<ptx::Register> Registers = A.Registers;
        if (Class && A.Bits != 0 &&
            llvm::is_contained(A.IsAddress ? Registers.take_front() : Registers,
                               ptx::Register{Index}) &&
            (A.MayBeWider ? Class->Bits < A.Bits : Class->Bits != A.Bits))
          return Use{&I, &A};
      }
    return std::nullopt;
  }

  void checkWidth(const CodePoint &Point, unsigned Index) {
    const AsmOperand &Operand = Point.statement().Operands[Index];
    const RegisterClass *Class = classOf(Operand);
    std::optional<Use> Misfit = findMisfit(Point, Index, Class);
    if (!Misfit)
      return;
    unsigned Bits = Misfit->As->Bits;
    Finding &F = reportOperand(
        "register-width", Point, Index,
        formatv("is a {0}-bit register, but {1} needs {2} bits there",
                Class->Bits, quoted(Misfit->By->Opcode), Bits),
        "width");
    std::string Help = "change the instruction";
    if (const RegisterClass *Wanted = classFor(Bits, Class->IsFloating))
      Help += formatv(", or bind a value of type '{0}' with \"{1}\"",
                      Wanted->Type, withLetter(Operand, Wanted->Letter));
    F.Help.push_back(Misfit->As->IsAddress
                         ? "bind the whole pointer with \"l\"; only shared and "
                           "local addresses fit in 32 bits"
                         : Help);
  }

  void checkReadBeforeWrite(const CodePoint &Point, unsigned Index) {
    const AsmStatement &Statement = Point.statement();
    if (isFilled(Statement, Index) || !classOf(Statement.Operands[Index]))
      return;
    if (const auto *Read = ptx::findReadBeforeWrite(ptxOf(Statement), Index))
      reportWriteOnly("output-read", Point, Index,
                      quoted(Read->Opcode) + " reads it before it is written");
  }

  /// An operand may be there only to keep the statement after or before other
  /// code. So something more must say that the text has missed it.
  void checkMentioned(const CodePoint &Point, unsigned Index) {
    const AsmStatement &Statement = Point.statement();
    const AsmOperand &Operand = Statement.Operands[Index];
    const ptx::Code &Ptx = ptxOf(Statement);
    if (Ptx.mentions(Index) || Ptx.Mentions.empty() || !Ptx.isAll(ptx::Known) ||
        (!classOf(Operand) && Operand.letters() != "n"))
      return;
    for (auto [Other, Input] : llvm::enumerate(Statement.Operands))
      if (Input.tiedTo() == Index && Ptx.mentions(Other))
        return;
    std::optional<unsigned> StandIn = findStandIn(Statement, Index);
    bool OnlyComputes =
        !Statement.IsVolatile && !Statement.ClobbersMemory &&
        !Operand.isOutput() && classOf(Operand) && Ptx.isAll(ptx::Pure) &&
        llvm::any_of(Ptx.Instructions, [](const ptx::Instruction &I) {
          return I.name() != "mov";
        });
    // The only output of a barrier is a token for later statements to name.
    bool HasResults = llvm::any_of(Ptx.Mentions, [&](unsigned Other) {
      return Other < Statement.Operands.size() &&
             Statement.Operands[Other].isOutput();
    });
    Location Use =
        isFilled(Statement, Index) || (!HasResults && !Ptx.isAll(ptx::Pure))
            ? Location()
            : findUseOfOutput({Point}, Index, /*Unguarded=*/false);
    if (!StandIn && !OnlyComputes && !Use)
      return;
    Finding &F = reportOperand("unmentioned-operand", Point, Index,
                               "is never mentioned in the text", "unmentioned");
    F.Severity = Level::Warning;
    if (Use)
      F.Notes.push_back({Use, "its value, which nothing sets, is used here"});
    F.Help.push_back(
        StandIn
            ? formatv("%{0} is mentioned more than once; write %{1} in place "
                      "of one, or remove the operand",
                      *StandIn, Index)
                  .str()
            : formatv("write %{0} where it is meant, or remove the operand",
                      Index)
                  .str());
  }

  void checkRuns(const CodePoint &Point) {
    if (!ptxOf(Point.statement()).isAll(ptx::Known))
      return;
    for (const auto &[Index, Skipped] : findBrokenRuns(Point)) {
      if (!ptxOf(Point.statement()).mentions(Index))
        continue;
      Finding &F = reportOperand(
          "element-bound-twice", Point, Index,
          "repeats another operand in a run that skips " + quoted(Skipped),
          std::to_string(Index));
      F.Severity = Level::Warning;
      const AsmOperand &Operand = Point.statement().Operands[Index];
      F.Help.push_back("bind the element that is skipped:\n" +
                       bound(Operand.Constraint.str(), Skipped));
      F.RequestedFix = {.Title = "bind " + quoted(Skipped),
                        .Changes = {{.K = Change::Kind::ReplaceOperand,
                                     .At = Point.statement().Written,
                                     .Indices = {Index},
                                     .Old = Operand.Spelling.str().str(),
                                     .New = Skipped}}};
    }
  }

  DenseSet<std::pair<const AsmStatement *, unsigned>> Checked;
};

constexpr StringLiteral Patterns[] = {
    "output-read",        "conditional-write", "number-past-list",
    "operand-type",       "register-width",    "unmentioned-operand",
    "element-bound-twice"};

} // namespace

extern const Rule PtxOperand = {
    "ptx-operand", Level::Error,
    "An operand of inline PTX does not match what the text does with it",
    Patterns, create<PtxOperandCheck>};

} // namespace culint
