#include "Facts/OwnFunctions.h"
#include "Link/HostCalls.h"
#include "Models/LibraryNames.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"
#include "Support/Files.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/EquivalenceClasses.h"

#include <map>

namespace culint {
namespace {

/// The instructions whose values are used, other than to set an unread local.
llvm::BitVector findUsedValues(const Body &Code) {
  llvm::BitVector Used(Code.Instructions.size());
  llvm::BitVector ReadLocals(Code.LocalCount);
  auto Use = [&](Register R) {
    if (R != NoRegister)
      Used.set(R);
  };
  for (const Instruction &I : Code.Instructions)
    if (I.Op == Opcode::GetLocal)
      ReadLocals.set(I.Number);
  for (const Instruction &I : Code.Instructions)
    if (I.Op != Opcode::SetLocal || ReadLocals[I.Number]) {
      Use(I.A);
      Use(I.B);
    }
  for (const Argument &Passed : Code.Arguments)
    Use(Passed.Value);
  for (const Block &B : Code.Blocks)
    Use(B.Condition);
  return Used;
}

/// What may become of the last error on the paths from some point on.
struct Fate {
  bool IsRead = false;
  bool Returns = false;
  Location Cleared;
};

/// The last error stays until it is fetched, so any later read will do.
class UncheckedLaunchCheck : public Check {
public:
  using Check::Check;

  /// A build may name another toolkit's headers than its compiler's own.
  void checkModule(const Module &M) override {
    for (const Reached &R : M.reached(Side::Host))
      if (StringRef File = R.S->Where.File.str();
          File.consume_back("/cuda_runtime_api.h") ||
          File.consume_back("/vector_types.h") || File.consume_back("/cuda.h"))
        Toolkits.insert(File);
  }

  void checkProgram(const Program &P) override {
    Graph.add(P);
    for (const Module *M : P.Members)
      LinkedTogether.unionSets(P.Members.front(), M);
    for (const Program *Library : P.Libraries)
      if (!P.Members.empty() && !Library->Members.empty())
        LinkedTogether.unionSets(P.Members.front(), Library->Members.front());
  }

  void finish() override {
    findReaders();
    findCheckedByCallers();
    // One launch in the source may be in many units and instantiations.
    std::map<Location, std::optional<std::pair<const HostSymbol *, Register>>>
        Unchecked;
    for (const HostSymbol &F : Graph.Symbols) {
      if (F.S->IsLibrary || !F.S->hasHostCode())
        continue;
      for (auto [R, I] : llvm::enumerate(F.S->Code->Instructions))
        if (isLaunch(F, I) && I.Where) {
          auto &Site =
              Unchecked.try_emplace(I.Where, std::pair(&F, R)).first->second;
          if (isChecked(F, R))
            Site.reset();
        }
    }
    for (const auto &[Where, Site] : Unchecked)
      if (Site)
        reportLaunch(*Site->first, Site->second);
  }

private:
  StatusRole roleOf(const HostSymbol &F, const Instruction &I) const {
    const Symbol *Callee =
        I.Op == Opcode::Call ? F.In->find(I.Label, Side::Host) : nullptr;
    return Callee ? statusRoleOf(Callee->LibraryName.str()) : StatusRole::None;
  }

  bool isLaunch(const HostSymbol &F, const Instruction &I) const {
    StatusRole Role = roleOf(F, I);
    // A wrapper's call is judged by the launch inside the wrapper.
    return (I.Op == Opcode::Launch && !I.Label) ||
           Role == StatusRole::RuntimeLaunch ||
           Role == StatusRole::DriverLaunch;
  }

  bool isUsed(const HostSymbol &F, Register R) {
    auto [It, IsNew] = UsedValues.try_emplace(F.S);
    if (IsNew)
      It->second = findUsedValues(*F.S->Code);
    return It->second[R];
  }

  bool isChecked(const HostSymbol &F, Register R) {
    const Instruction &I = F.S->Code->Instructions[R];
    if (!F.In->isComplete() || (I.Op == Opcode::Call && isUsed(F, R)))
      return true;
    if (roleOf(F, I) == StatusRole::DriverLaunch)
      return false;
    Fate After = fateAfter(F, R);
    return After.IsRead || (After.Returns && CheckedByCallers.contains(&F));
  }

  /// Whether \p F comes of a library that the build names, and not of the
  /// system or the toolkit, whose functions are known.
  bool isThirdParty(const HostSymbol &F) const {
    auto Holds = [&](StringRef Folder) {
      return isUnder(F.S->Where.File.str(), Folder);
    };
    return llvm::none_of(Toolkits, Holds) &&
           llvm::any_of(F.In->Build.Flags, [&](StringRef Flag) {
             return Flag.consume_front("-isystem") && Flag != "/usr/include" &&
                    Holds(Flag);
           });
  }

  /// Code that is not in view may read it. So do Thrust and CUB, after their
  /// own launches.
  bool mayReadUnseen(const HostSymbol &F) const {
    const Symbol &S = *F.S;
    if (!S.isFunction() || !S.hasHostCode())
      return false;
    if (S.IsLibrary)
      return isDeviceAlgorithm(S.LibraryName.str()) ||
             S.LibraryName.str() == ErrorCheckStandIn ||
             (S.Code.empty() && isThirdParty(F));
    return S.IsDefined ? !F.In->isComplete() : !F.IsBound;
  }

  void findReaders() {
    std::vector<const HostSymbol *> Pending;
    auto Add = [&](const HostSymbol *F) {
      if (Readers.insert(F).second)
        Pending.push_back(F);
    };
    DenseMap<const Module *, std::vector<const HostSymbol *>> IndirectCallers;
    for (const HostSymbol &F : Graph.Symbols) {
      if (mayReadUnseen(F))
        Add(&F);
      for (auto [R, I] : llvm::enumerate(F.S->Code->Instructions))
        if (fetches(F, I) && F.S->hasHostCode() && isUsed(F, R))
          Add(&F);
        else if (isIndirect(I) && F.S->hasHostCode())
          IndirectCallers[groupOf(F)].push_back(&F);
    }
    while (!Pending.empty()) {
      const HostSymbol &F = *Pending.back();
      Pending.pop_back();
      bool IsPointedTo = F.S->Kind == SymbolKind::VTable;
      llvm::for_each(F.Aliases, Add);
      for (auto [User, R] : F.Users) {
        IsPointedTo |= User->S->Code->Instructions[R].Op == Opcode::Function;
        Add(User);
      }
      if (IsPointedTo && PointersMayRead.insert(groupOf(F)).second)
        llvm::for_each(IndirectCallers[groupOf(F)], Add);
    }
  }

  /// A function pointer does not lead out of the programs that share units.
  const Module *groupOf(const HostSymbol &F) {
    return LinkedTogether.getOrInsertLeaderValue(F.In);
  }

  bool fetches(const HostSymbol &F, const Instruction &I) const {
    StatusRole Role = roleOf(F, I);
    return Role == StatusRole::Peeks || Role == StatusRole::Takes;
  }

  static bool isIndirect(const Instruction &I) {
    return I.Op == Opcode::CallIndirect || I.Op == Opcode::CallVirtual;
  }

  /// To take a function's address counts as calling it there.
  void findCheckedByCallers() {
    DenseMap<const HostSymbol *, std::vector<const HostSymbol *>> ReturnInto;
    std::vector<const HostSymbol *> Pending;
    for (const HostSymbol *F : findLaunchers()) {
      // What nothing calls either never runs or has its caller elsewhere.
      bool IsChecked =
          F->Users.empty() && F->Aliases.empty() && F->S->Key.str() != "main";
      for (const HostSymbol *Alias : F->Aliases)
        ReturnInto[Alias].push_back(F);
      for (auto [User, R] : F->Users) {
        if (IsChecked)
          break;
        Fate After = fateAfter(*User, R);
        IsChecked = After.IsRead || !User->In->isComplete();
        if (After.Returns)
          ReturnInto[User].push_back(F);
      }
      if (IsChecked && CheckedByCallers.insert(F).second)
        Pending.push_back(F);
    }
    for (size_t Next = 0; Next != Pending.size(); ++Next)
      for (const HostSymbol *Callee : ReturnInto.lookup(Pending[Next]))
        if (CheckedByCallers.insert(Callee).second)
          Pending.push_back(Callee);
  }

  /// The functions that launch, and all that lead to them.
  llvm::SetVector<const HostSymbol *> findLaunchers() const {
    llvm::SetVector<const HostSymbol *> Found;
    for (const HostSymbol &F : Graph.Symbols)
      if (llvm::any_of(F.S->Code->Instructions,
                       [&](const Instruction &I) { return isLaunch(F, I); }))
        Found.insert(&F);
    for (size_t Next = 0; Next != Found.size(); ++Next) {
      const HostSymbol &F = *Found[Next];
      Found.insert_range(F.Aliases);
      Found.insert_range(llvm::make_first_range(F.Users));
    }
    return Found;
  }

  Fate fateAfter(const HostSymbol &F, Register Start) {
    const Body &Code = *F.S->Code;
    const Block *First = &*llvm::partition_point(
        Code.Blocks, [&](const Block &B) { return B.End <= Start; });
    SmallVector<std::pair<const Block *, Register>> Pending = {
        {First, Start + 1}};
    llvm::BitVector Entered(Code.Blocks.size());
    Fate Result;
    while (!Pending.empty() && !Result.IsRead) {
      auto [B, R] = Pending.pop_back_val();
      while (R != B->End && goesOn(F, R, Result))
        ++R;
      for (BlockId Next : B->Next)
        if (R == B->End && Next != NoBlock && !Entered[Next]) {
          Entered.set(Next);
          Pending.emplace_back(&Code.Blocks[Next], Code.Blocks[Next].Begin);
        }
    }
    return Result;
  }

  /// Whether the error is still unread and pending after instruction \p R.
  bool goesOn(const HostSymbol &F, Register R, Fate &Into) {
    const Instruction &I = F.S->Code->Instructions[R];
    Into.Returns |= I.Op == Opcode::Return;
    Into.IsRead |=
        fetches(F, I) ? isUsed(F, R)
        : isIndirect(I)
            ? PointersMayRead.contains(groupOf(F))
            : I.usesSymbol() && Readers.contains(Graph.find(*F.In, I.Label));
    if (Into.IsRead)
      return false;
    if (roleOf(F, I) != StatusRole::Takes)
      return true;
    Into.Cleared = I.Where;
    return false;
  }

  void reportLaunch(const HostSymbol &F, Register R) {
    const Body &Code = *F.S->Code;
    const Instruction &I = Code.Instructions[R];
    if (I.Op == Opcode::Call) {
      std::string Call = quoted(F.In->find(I.Label, Side::Host)->Spelling);
      report("result-ignored", I.Where,
             "nothing reads the status that " + Call + " returns")
          .Help.push_back("check the result; a refused launch runs nothing, "
                          "and synchronising does not report it");
      return;
    }
    const Symbol *Kernel =
        I.A != NoRegister && Code.Instructions[I.A].Op == Opcode::Function
            ? F.In->find(Code.Instructions[I.A].Label, Side::Host)
            : nullptr;
    Finding &Found =
        report("never-fetched", I.Where,
               "nothing reads the status of this launch" +
                   (Kernel ? " of " + describe(*Kernel) : std::string()));
    if (Location Cleared = fateAfter(F, R).Cleared)
      Found.Notes.push_back({Cleared, "it is cleared here, and thrown away"});
    Found.Help.emplace_back(
        "a refused launch runs nothing, and cudaDeviceSynchronize does not "
        "report it; after the launch, check the result of:\n"
        "cudaGetLastError()");
  }

  HostCallGraph Graph;
  DenseSet<StringRef> Toolkits;
  DenseMap<const Symbol *, llvm::BitVector> UsedValues;
  /// What may read the last error, and what may have it read after it returns.
  DenseSet<const HostSymbol *> Readers, CheckedByCallers;
  llvm::EquivalenceClasses<const Module *> LinkedTogether;
  /// The groups in which a call through a pointer may read it.
  DenseSet<const Module *> PointersMayRead;
};

constexpr StringLiteral Patterns[] = {"never-fetched", "result-ignored"};

} // namespace

extern const Rule UncheckedLaunch = {"unchecked-launch",
                                     Level::Warning,
                                     "Nothing reads the status of a launch",
                                     Patterns,
                                     create<UncheckedLaunchCheck>,
                                     /*OnByDefault=*/false};

} // namespace culint
