#include "Reproduce.h"

#include "Probe/Reproducer.h"
#include "Report/Report.h"
#include "Reproduce/Reproduce.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace culint {

static bool picks(StringRef Selector, const Finding &F) {
  auto [File, Line] = Selector.rsplit(':');
  if (Line.empty())
    return F.Of->Id == Selector ||
           StringRef(F.Fingerprint).starts_with(Selector);
  StringRef Own = F.Where.File.str();
  return Line == std::to_string(F.Where.Line) &&
         (Own == resolvePath(currentDirectory(), File) ||
          Own.ends_with(("/" + File).str()));
}

bool isSelector(StringRef Word) {
  // A misspelt rule is then named as such, and not as a missing file.
  static const llvm::Regex Forms("^([-a-z0-9]+|.+:[0-9]+)$");
  return Forms.match(Word) && !llvm::sys::fs::is_regular_file(Word);
}

Error checkFolderIsNew(const ReproduceRequest &Request) {
  if (!probe::listFolder(Request.Folder).empty())
    return makeError("'" + Request.Folder +
                     "' is not empty; name a new folder with --out");
  return Error::success();
}

Expected<ExitStatus> reproduce(const ReproduceRequest &Request,
                               const Project &Built, CheckResult Result) {
  for (const std::string &Selector : Request.Selectors)
    if (llvm::none_of(Result.Findings, std::bind_front(picks, Selector))) {
      if (!StringRef(Selector).contains(':') &&
          Selector.find_first_not_of("0123456789abcdef") != std::string::npos)
        if (Error E = findRule(Selector).takeError())
          return E;
      return makeError("no finding matches '" + Selector + "'");
    }

  std::vector<Finding> Written;
  size_t Picked = 0;
  for (const Finding &F : Result.Findings) {
    if (!Request.Selectors.empty() &&
        llvm::none_of(Request.Selectors,
                      [&](StringRef Each) { return picks(Each, F); }))
      continue;
    ++Picked;
    llvm::outs() << printable(formatv("{0}: {1} [{2}]", describe(F.Where),
                                      F.Message, F.Of->Id)
                                  .str())
                 << '\n';
    Expected<Reproducer> Made =
        makeReproducer(F, Result.Findings, Built, Result.Root);
    if (!Made) {
      llvm::outs() << "  no reproducer: "
                   << printable(toString(Made.takeError())) << '\n';
      continue;
    }
    if (Error E = writeReproducer(*Made, Request.Folder))
      return E;
    llvm::outs() << "  "
                 << printable(Request.Folder + "/" + Made->Sides.Name + " " +
                              Made->Summary)
                 << (Made->Sides.Fixed.empty() ? "\n" : ", and has the fix\n");
    Written.push_back(F);
  }
  llvm::outs().flush();
  size_t Count = Written.size();
  Result.Findings = std::move(Written);
  if (Count != 0)
    if (Error E = writeFile(Request.Folder + "/" + probe::FindingsFile.str(),
                            [&](raw_ostream &OS) {
                              writeSarif(OS, Result, {},
                                         /*WithSuppressed=*/false);
                            }))
      return E;
  llvm::errs() << formatv("culint: wrote {0} for {1}",
                          countOf(Count, "reproducer"),
                          countOf(Picked, "finding"))
               << (Count == 0 ? ""
                              : "; to build and run your code, use: "
                                "culint-probe --reproducers " +
                                    printable(Request.Folder))
               << '\n';
  return Count == Picked ? ExitStatus::Clean : ExitStatus::Findings;
}

void printReproduceHelp(raw_ostream &OS) {
  OS << R"(Writes a folder for each finding, with a driver that makes the project's own code
fail on a GPU. Nothing is built or run until you give it to culint-probe.

Usage:
  culint reproduce [OPTIONS] [FINGERPRINT | RULE | FILE:LINE]...
  culint-probe --reproducers repro
)";
  printOptions(OS, reproduceOptions());
  OS << "\nExit status: 0 each finding has one, 1 some have none, 2 could not "
        "check.\n";
}

} // namespace culint
