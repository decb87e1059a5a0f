#include "Fix.h"

#include "Report/Report.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Relocation.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

/// The current folder if it holds all of \p Files, or else the project's top.
std::string folderOfDiff(ArrayRef<Rewrite> Files, StringRef Root) {
  std::string Here = currentDirectory();
  auto HoldsAll = [&](StringRef Folder) {
    return llvm::all_of(
        Files, [&](const Rewrite &R) { return isUnder(R.File.str(), Folder); });
  };
  if (HoldsAll(Here))
    return Here;
  // With no repository to mark the top, a build folder lies just below it.
  StringRef Top =
      llvm::sys::fs::exists(Root + "/.git") ? Root : commonFolder(Root, Here);
  while (!HoldsAll(Top))
    Top = llvm::sys::path::parent_path(Top);
  writeRemark(llvm::errs(), "note", ("apply the diff in '" + Top + "'").str());
  return Top.str();
}

/// A patch needs the files' own bytes, which must not drive a terminal.
Error printDiff(ArrayRef<Rewrite> Files, StringRef Root) {
  std::string Folder = folderOfDiff(Files, Root);
  std::string Diff;
  llvm::raw_string_ostream OS(Diff);
  for (const Rewrite &R : Files)
    writeDiff(OS, R, Folder);
  if (!llvm::outs().is_displayed())
    llvm::outs() << Diff;
  else if (!Diff.empty())
    for (StringRef Line : llvm::split(StringRef(Diff).drop_back(), '\n'))
      llvm::outs() << printable(Line.rtrim('\r')) << '\n';
  return flushStandardOutput();
}

void summarise(const FixedProject &Done, bool IsWritten) {
  if (IsWritten)
    for (const Finding &F : Done.Fixed)
      writeRemark(llvm::errs(), "fixed",
                  formatv("{0}: {1} [{2}]", describe(F.Where), F.AutoFix->Title,
                          F.Of->Id)
                      .str());
  llvm::errs() << "culint: " << (IsWritten ? "fixed " : "--fix would fix ")
               << countOf(Done.Fixed.size(), "finding") << " in "
               << countOf(Done.Files.size(), "file");
  if (size_t Unsafe = llvm::count_if(Done.Left.Findings, [](const Finding &F) {
        return F.AutoFix && !F.AutoFix->IsSafe;
      }))
    llvm::errs() << "; " << Unsafe << " more with --unsafe-fixes";
  llvm::errs() << '\n';
}

} // namespace

Error fix(const CheckRequest &Request, CheckResult &Result, Recheck CheckWith) {
  bool Writes = Request.Fixes == FixMode::Write;
  Expected<FixedProject> Done =
      fixProject(Result, {Request.TakesUnsafeFixes, Writes}, CheckWith);
  if (!Done)
    return makeError("nothing is fixed: " + toString(Done.takeError()));
  if (Error E = Writes ? writeRewrites(Done->Files)
                       : printDiff(Done->Files, Result.Root))
    return E;
  summarise(*Done, Writes);
  if (Writes)
    Result = std::move(Done->Left);
  return Error::success();
}

} // namespace culint
