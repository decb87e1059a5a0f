#include "Build/Doubts.h"

#include "Build/Invocation.h"
#include "Shell/Unknown.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

using shell::Unknown;

/// Without their values a header is missed, which shows, or nothing changes.
constexpr StringLiteral MinorOptions[] = {
    "-I", "-isystem", "-D",    "-L",       "-l",        "-Wl,",  "-Xlinker",
    "-o", "-t",       "-arch", "-gencode", "--threads", "-ccbin"};

/// As `pkg-config --cflags x` and `mpicc --showme:compile` do.
bool printsFlags(StringRef Script) {
  StringRef Program = Script.split(' ').first;
  return Program.ends_with("config") ||
         llvm::any_of(llvm::split(Script, ' '), [](StringRef Word) {
           return Word.starts_with("--") &&
                  (Word.ends_with("flags") || Word.contains("libs") ||
                   Word.contains("includes") || Word.contains("showme"));
         });
}

bool isMinor(const Unknown &Part, StringRef Known, StringRef Previous) {
  if (Known.starts_with("-L") || Previous == "-L")
    return true;
  return Part.K == Unknown::Kind::Output &&
         (printsFlags(Part.Subject) ||
          llvm::any_of(MinorOptions, [&](StringRef Option) {
            return Known.starts_with(Option) || Previous == Option;
          }));
}

size_t countFilesIn(StringRef Directory, ArrayRef<std::string> Arguments,
                    const llvm::StringSet<> &Made) {
  size_t Count = 0;
  StringRef Previous;
  for (StringRef Word : Arguments) {
    if (std::exchange(Previous, Word) == "-o" || Word.find_first_of("-/") == 0)
      continue;
    if (isBinary(Word))
      Count += Made.contains(resolvePath(Directory, Word));
    else if (languageOfFile(Word))
      Count += !filesMatching(resolvePattern(Directory, Word)).empty();
  }
  return Count;
}

} // namespace

KnownArguments separateUnknowns(const Command &C) {
  KnownArguments Result;
  auto Doubt = [&](const Unknown &Part) {
    if (Result.Doubt.empty())
      Result.Doubt = Part.phrase();
  };
  llvm::for_each(shell::unknownsIn(C.Directory), Doubt);
  for (StringRef Word : C.Arguments) {
    if (!shell::hasUnknown(Word)) {
      Result.Words.push_back(Word.str());
      continue;
    }
    std::string Known = shell::withoutUnknowns(Word);
    bool IsProgram = Result.Words.empty();
    std::string Previous = IsProgram ? "" : Result.Words.back();
    // The folder of a program only chooses among its versions.
    bool IsFolder = IsProgram && Known.starts_with("/");
    for (const Unknown &Part : shell::unknownsIn(Word))
      if (!IsFolder && !isMinor(Part, Known, Previous))
        Doubt(Part);
      else if (Part.K == Unknown::Kind::Output)
        Result.NotRun.push_back(Part.Subject);
    if (IsFolder)
      Known = llvm::sys::path::filename(Known).str();
    // An option must not take the next word for the value that it has lost.
    if (llvm::is_contained(MinorOptions, Known.empty() ? Previous : Known))
      Known += "unknown";
    if (!Known.empty() || IsProgram)
      Result.Words.push_back(std::move(Known));
  }
  return Result;
}

std::string settleDirectory(const Command &C, const llvm::StringSet<> &Made) {
  if (!C.OtherDirectories)
    return C.Directory;
  std::string Best = C.Directory;
  size_t MaxCount = countFilesIn(Best, C.Arguments, Made);
  bool IsTied = false;
  for (const OtherDirectory &Other : *C.OtherDirectories) {
    size_t Count = countFilesIn(Other.Path, C.Arguments, Made);
    if (Count > MaxCount) {
      Best = Other.Path;
      MaxCount = Count;
      IsTied = false;
    } else if (Count == MaxCount && Count != 0 && Other.Path != Best) {
      IsTied |= Other.Why == OtherDirectory::Reason::LatestMake;
    }
  }
  return IsTied ? Best + Unknown{Unknown::Kind::Other,
                                 "its folder, which make prints with -w,"}
                             .marker()
                : Best;
}

} // namespace culint
