#include "Driver/FixProject.h"

#include "Fixes/EditSet.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/MemoryBuffer.h"

#include <set>

namespace culint {
namespace {

constexpr unsigned MaxPasses = 8;

class Fixer {
public:
  Fixer(CheckResult Found, FixOptions Options) : Options(Options) {
    Result.Left = std::move(Found);
  }

  Expected<FixedProject> run(Recheck CheckWith) && {
    for (unsigned Pass = 0; Pass != MaxPasses; ++Pass) {
      EditSet Edits = choose();
      if (Edits.byFile().empty())
        break;
      for (const auto &[File, Each] : Edits.byFile())
        if (Error E = edit(File, Each))
          return E;
      if (Error E = recheck(CheckWith))
        return E;
    }
    for (auto &[File, Text] : Originals)
      Result.Files.push_back({File, std::move(Text), Texts[File.str()]});
    llvm::append_range(Result.Left.Notes, Refusals);
    return std::move(Result);
  }

private:
  /// What a finding is known by when lines have moved.
  static std::string kindOf(const Finding &F) {
    return (F.Where.File.str() + F.Message).str();
  }

  bool canWrite(const Fix &F) {
    return llvm::all_of(F.Edits, [&](const Edit &E) {
      Error Refusal = checkReplaceable(E.File);
      if (!Refusal)
        return true;
      Refusals.insert(toString(std::move(Refusal)) +
                      "; its fixes are left out");
      return false;
    });
  }

  EditSet choose() {
    EditSet Edits;
    std::set<std::string> Made, Waiting;
    for (const Finding &F : Result.Left.Findings) {
      // A finding that has outlived its fix must not get it twice.
      if (!F.AutoFix || (!F.AutoFix->IsSafe && !Options.TakesUnsafe) ||
          Finished.contains(kindOf(F)) ||
          (Options.WillWrite && !canWrite(*F.AutoFix)))
        continue;
      bool IsMade = Edits.add(*F.AutoFix);
      (IsMade ? Made : Waiting).insert(kindOf(F));
      if (IsMade)
        Result.Fixed.push_back(F);
    }
    std::ranges::set_difference(Made, Waiting,
                                std::inserter(Finished, Finished.end()));
    return Edits;
  }

  Error edit(Name File, ArrayRef<Edit> Edits) {
    auto [It, IsNew] = Texts.try_emplace(File.str());
    if (IsNew) {
      auto Text = llvm::MemoryBuffer::getFile(File.str());
      if (!Text)
        return makeError(changedSinceAnalysis(File));
      It->second = Originals[File] = (*Text)->getBuffer().str();
    }
    return applyEdits(It->second, Edits).moveInto(It->second);
  }

  Error recheck(Recheck CheckWith) {
    Expected<CheckResult> Now = CheckWith(Texts);
    if (!Now)
      return Now.takeError();
    for (const IncompleteUnit &Unit : Now->Incomplete)
      if (llvm::none_of(Result.Left.Incomplete, [&](const IncompleteUnit &Old) {
            return Old.Source == Unit.Source;
          }))
        return makeError("with the fixes, '" + displayPath(Unit.Source) +
                         "' could no longer be analysed: " + Unit.Reason);
    Result.Left = std::move(*Now);
    return Error::success();
  }

  FixOptions Options;
  FixedProject Result;
  std::map<Name, std::string> Originals;
  StringMap<std::string> Texts;
  std::set<std::string> Finished, Refusals;
};

} // namespace

Expected<FixedProject> fixProject(CheckResult Found, FixOptions Options,
                                  Recheck CheckWith) {
  return Fixer(std::move(Found), Options).run(CheckWith);
}

} // namespace culint
