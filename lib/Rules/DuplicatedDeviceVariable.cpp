#include "Rules/BuildAdvice.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

#include "llvm/ADT/MapVector.h"

namespace culint {
namespace {

class DuplicatedVariableCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    llvm::MapVector<Name, SmallVector<Definition, 2>> Copies;
    for (const Definition &Copy : copiesIn(P))
      Copies[Copy.S->Key].push_back(Copy);
    for (const Program *Library : P.Libraries) {
      auto [It, IsNew] = CopiesByLibrary.try_emplace(Library);
      if (IsNew)
        It->second = copiesIn(*Library);
      for (const Definition &Copy : It->second)
        Copies[Copy.S->Key].push_back(Copy);
    }
    for (const auto &[Key, All] : Copies)
      if (All.size() > 1)
        checkCopies(P, All);
  }

private:
  /// The device variables that no other unit can link to.
  static std::vector<Definition> copiesIn(const Program &P) {
    std::vector<Definition> Result;
    P.forEachDeviceSymbol([&](const Reached &R) {
      if (R.S->isDeviceVariable() && R.S->IsDefined && !R.S->IsLibrary &&
          !R.S->isReadOnly() && !R.In->exports(*R.S, Side::Device) &&
          !R.In->Build.IsLoadedModule)
        Result.push_back({R.In, R.S});
    });
    return Result;
  }

  Access accessTo(const Definition &Copy) const {
    return Build.accessesIn(*Copy.In).lookup(Copy.S->Key);
  }

  /// Whether one unit calls the other, so that any link has both.
  static bool needs(const Program &P, const Module &A, const Module &B) {
    return llvm::any_of(A.Imports[0], [&](Name Key) {
      return P.resolve(A, Key, Side::Host).In == &B;
    });
  }

  void checkCopies(const Program &P, ArrayRef<Definition> All) {
    for (const Definition &Read : All) {
      Access Reading = accessTo(Read);
      if (!Reading.Read || Reading.mayBeWritten() || !Read.In->isComplete())
        continue;
      for (const Definition &Written : All) {
        // Two definitions with one name are two variables by intent, unless
        // one is never given a value at all.
        bool IsOneSource = Read.S->Where == Written.S->Where;
        if (accessTo(Written).Written &&
            (IsOneSource || !Read.S->HasInitialiser) &&
            (!P.isOpen() || needs(P, *Read.In, *Written.In) ||
             needs(P, *Written.In, *Read.In))) {
          reportCopies(Read, Written);
          break;
        }
      }
    }
  }

  void reportCopies(const Definition &Read, const Definition &Written) {
    const Symbol &S = *Read.S;
    Access Writing = accessTo(Written);
    Finding &F = report(Writing.IsWrittenByHost ? "host-write" : "kernel-write",
                        accessTo(Read).Read,
                        quoted(*Read.In) + " reads its own copy of " +
                            describe(S) + ", which nothing writes");
    F.Cause = causeAt(S.Where);
    F.Notes.push_back(
        {Writing.Written, "this writes the copy in " + quoted(*Written.In)});
    F.Notes.push_back(
        {S.Where, S.Links == Linkage::Internal
                      ? "this has internal linkage, so each file has its own"
                      : "without -rdc, each file that defines it has its own"});
    F.Help.push_back("declare " + quoted(S.Spelling) +
                     " extern, not static, and define it in one .cu file");
    std::vector<const Module *> Lacking = lackingRdc({Read.In, Written.In});
    if (!Lacking.empty())
      F.Help.push_back("then " + adviseRdc(Lacking));
  }

  DenseMap<const Program *, std::vector<Definition>> CopiesByLibrary;
};

constexpr StringLiteral Patterns[] = {"host-write", "kernel-write"};

} // namespace

extern const Rule DuplicatedDeviceVariable = {
    "duplicated-device-variable",
    Level::Error,
    "One file writes its copy of a device variable, and another reads its own",
    Patterns,
    create<DuplicatedVariableCheck>,
    /*OnByDefault=*/true,
    /*IsOfLink=*/true};

} // namespace culint
