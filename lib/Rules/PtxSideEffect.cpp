#include "Host/DeviceWrites.h"
#include "Ptx/Paths.h"
#include "Rules/Check.h"
#include "Rules/PtxStatements.h"
#include "Rules/Wording.h"

#include <map>

namespace culint {
namespace {

/// Either `volatile` or the clobber kept each statement in place under nvcc.
bool isFreeToMove(const AsmStatement &Statement) {
  return !Statement.IsVolatile && !Statement.ClobbersMemory &&
         llvm::none_of(Statement.Operands, [](const AsmOperand &Operand) {
           return Operand.letters() == "m";
         });
}

/// Whether an operand that the text never names ties it to other code.
bool isPinned(const AsmStatement &Statement) {
  for (auto [Index, Operand] : llvm::enumerate(Statement.Operands))
    if (!Operand.isWriteOnly() && !Operand.tiedTo() &&
        !ptxOf(Statement).mentions(Index))
      return true;
  return false;
}

const ptx::Instruction *
findAccess(const ptx::Code &Ptx,
           function_ref<bool(const ptx::Argument &)> Matches) {
  for (const ptx::Instruction &I : Ptx.Instructions)
    if (llvm::any_of(I.Arguments, Matches))
      return &I;
  return nullptr;
}

const ptx::Instruction *findAtomic(const ptx::Code &Ptx) {
  return findAccess(Ptx,
                    [](const ptx::Argument &A) { return A.Loads && A.Stores; });
}

void adviseVolatile(Finding &F, const CodePoint &Point, StringRef Advice) {
  F.Help.push_back((Advice + ":\nasm volatile(...);").str());
  F.RequestedFix = {
      .Title = "add volatile",
      .IsSafe = true,
      .Changes = {{Change::Kind::AddVolatile, Point.statement().Written}}};
}

void adviseBoth(Finding &F, const CodePoint &Point) {
  constexpr StringLiteral Title = "add volatile and a memory clobber";
  Location Written = Point.statement().Written;
  F.Help.push_back((Title + ":\nasm volatile(... : \"memory\");").str());
  F.RequestedFix = {.Title = Title.str(),
                    .IsSafe = true,
                    .Changes = {{Change::Kind::AddVolatile, Written},
                                {Change::Kind::AddMemoryClobber, Written}}};
}

class PtxSideEffectCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void checkModule(const Module &M) override {
    forEachPtxStatement(M, [&](const CodePoint &Point, bool) {
      if (!isFreeToMove(Point.statement()))
        return;
      const ptx::Code &Ptx = ptxOf(Point.statement());
      if (const ptx::Instruction *Atomic = findAtomic(Ptx))
        adviseBoth(
            reportAt(
                "atomic", Point,
                quoted(Atomic->Opcode) +
                    " is not volatile, so the compiler deletes it where its "
                    "result is unused, and may lift it out of a loop"),
            Point);
      else if (const ptx::Instruction *User = ptx::findCarryIn(Ptx))
        addLink({Point, User->Opcode});
      else if (const ptx::Instruction *Load = findSharedLoad(Ptx);
               Load && !isPinned(Point.statement()))
        SharedLoads.push_back({Point, Load});
    });
  }

  void onAsm(FlowPoint &At, const AsmVisit &Visit) override {
    followCarry(Visit);
    if (!isFreeToMove(Visit.Statement) || Visit.Path.back().In->IsLibrary ||
        findAtomic(Visit.Ptx))
      return;
    checkStore(Visit);
    if (isPinned(Visit.Statement))
      return;
    const ptx::Instruction *Clock = Visit.Ptx.find(ptx::ReadsClock);
    if (Clock && findLoopWithSameInputs(Visit.Path)) {
      Finding &F = reportAt("clock", Visit.Path.back(),
                            "this read of the clock is not volatile, so the "
                            "compiler lifts it out of the loop around it");
      noteCalls(F, Visit.Path);
      adviseVolatile(F, Visit.Path.back(), "add volatile");
    }
    for (const AsmAccess &Access : Visit.Accesses)
      if (Access.How->Loads)
        At.atFixpoint([this, Access, Path = Visit.Path,
                       &Writes = At.deviceWrites(), Launch = At.launch()] {
          checkLoad(Access, Path,
                    Writes.findFirst(Launch, Access.Address, Access.Bits));
        });
  }

  void finish() override {
    // Shared memory holds nothing but what the kernel writes. Where value flow
    // has found the write, its finding comes first and stands for this one.
    for (auto [Point, Load] : SharedLoads)
      reportLoad(Point, *Load, "shared memory, which the kernel writes");

    std::map<Location, Finding *> ByChain;
    for (const auto &[Written, Each] : Links) {
      Finding *&F = ByChain[chainOf(Written)];
      if (F) {
        F->Notes.push_back({Each.Point.instruction().Where,
                            quoted(Each.Opcode) + " is not volatile either"});
        F->RequestedFix->Changes.push_back(
            {Change::Kind::AddVolatile, Written});
        continue;
      }
      F = &reportAt("carry", Each.Point,
                    quoted(Each.Opcode) +
                        " shares the carry flag with another statement but is "
                        "not volatile, so the compiler may delete or move it");
      adviseVolatile(*F, Each.Point,
                     "put the whole chain in one asm statement, or make "
                     "each statement of it volatile");
    }
  }

private:
  /// A statement that passes or takes a carry, and may be moved.
  struct Link {
    CodePoint Point;
    StringRef Opcode;
  };

  static const ptx::Instruction *findSharedLoad(const ptx::Code &Ptx) {
    return findAccess(Ptx, [](const ptx::Argument &A) {
      return A.Loads && A.In == ptx::StateSpace::Shared;
    });
  }

  Finding &reportAt(StringRef Pattern, const CodePoint &Point,
                    const Twine &Message) {
    Finding &F = report(Pattern, Point.instruction().Where, Message);
    F.Cause = causeOf(Point.statement(), "");
    noteMacro(F, Point);
    return F;
  }

  Finding &reportLoad(const CodePoint &Point, const ptx::Instruction &Load,
                      StringRef From) {
    Finding &F = reportAt("load", Point,
                          quoted(Load.Opcode) + " reads " + From +
                              ", with no volatile or memory clobber, so the "
                              "compiler may reuse an old value");
    adviseBoth(F, Point);
    if (Load.hasModifier("nc")) {
      F.Help.emplace_back("drop .nc, which is for memory that nothing writes");
      F.RequestedFix.reset();
    }
    return F;
  }

  void checkLoad(const AsmAccess &Access, const CallPath &Path,
                 const DeviceWrites::Write *Write) {
    bool Polls = Access.By->is(ptx::Polls);
    if (!Write && !Polls)
      return;
    std::optional<CallPath> LoopEnd = findLoopWithSameInputs(Path);
    bool IsStale =
        Write && (Access.How->In == ptx::StateSpace::Shared ||
                  (LoopEnd && precedes(Write->Path, *LoopEnd)) ||
                  (precedes(Write->Path, Path) && isSamePlace(Access, *Write)));
    if (!IsStale && !(Polls && LoopEnd))
      return;
    Finding &F = reportLoad(Path.back(), *Access.By,
                            Write ? "memory that the kernel writes"
                                  : "in a loop what another thread writes");
    noteCalls(F, Path);
    if (Write && Write->Where)
      F.Notes.push_back({Write->Where, "the memory is written here"});
  }

  /// Places in an array that is only known as a whole may well differ.
  static bool isSamePlace(const AsmAccess &Access,
                          const DeviceWrites::Write &Write) {
    const Value &Address = Access.Address;
    return Address.is(Value::Kind::Address) &&
           (Address.Target->In == Memory::Shared ||
            (Access.Bits.isExact() && Write.Bits.isExact()));
  }

  void checkStore(const AsmVisit &Visit) {
    const ptx::Instruction *Store =
        findAccess(Visit.Ptx, [](const ptx::Argument &A) { return A.Stores; });
    if (!Store)
      return;
    for (auto [Index, Operand] : llvm::enumerate(Visit.Statement.Operands))
      if (Operand.isOutput() && mayOutputBeUsed(Visit.Path.back(), Index))
        return;
    adviseBoth(
        reportAt(
            "store", Visit.Path.back(),
            quoted(Store->Opcode) +
                " is deleted: its statement is not volatile, and no output "
                "is used"),
        Visit.Path.back());
  }

  void addLink(const Link &New) {
    if (isFreeToMove(New.Point.statement()) && !New.Point.In->IsLibrary)
      Links.try_emplace(New.Point.statement().Written, New);
  }

  Location chainOf(Location Statement) const {
    for (auto It = Joined.find(Statement); It != Joined.end();
         It = Joined.find(Statement))
      Statement = It->second;
    return Statement;
  }

  /// Statements are visited in the order of the source, through each call.
  void followCarry(const AsmVisit &Visit) {
    const CodePoint &Here = Visit.Path.back();
    if (Visit.Path.front().In != SetterEntry)
      Setter.reset();
    if (Setter && ptx::findCarryIn(Visit.Ptx)) {
      addLink(*Setter);
      Location From = chainOf(Setter->Point.statement().Written);
      if (Location To = chainOf(Visit.Statement.Written); From != To)
        Joined[To] = From;
    }
    if (const ptx::Instruction *Sets = Visit.Ptx.find(ptx::SetsCarry)) {
      Setter = {Here, Sets->Opcode};
      SetterEntry = Visit.Path.front().In;
    }
  }

  std::vector<std::pair<CodePoint, const ptx::Instruction *>> SharedLoads;
  /// Both by AsmStatement::Written. Joined leads to one statement of a chain.
  std::map<Location, Link> Links;
  std::map<Location, Location> Joined;
  /// What last set the carry, and under which kernel.
  std::optional<Link> Setter;
  const Symbol *SetterEntry = nullptr;
};

constexpr StringLiteral Patterns[] = {"atomic", "store", "carry", "load",
                                      "clock"};

} // namespace

extern const Rule PtxSideEffect = {
    "ptx-side-effect", Level::Warning,
    "The compiler may delete or move inline PTX that must stay in place",
    Patterns, create<PtxSideEffectCheck>};

} // namespace culint
