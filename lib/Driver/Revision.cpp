#include "Driver/Revision.h"

#include "Build/Invocation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"

#include <unistd.h>

namespace culint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Larger files are data, and hashing them would take long.
constexpr uint64_t MaxSourceBytes = 32 << 20;

/// git is not asked, since it would run the repository's filters.
bool hasContents(StringRef Bytes, StringRef BlobId) {
  auto IdBy = [&](auto Hasher) {
    Hasher.update("blob " + std::to_string(Bytes.size()) + '\0');
    Hasher.update(Bytes);
    return llvm::toHex(Hasher.final(), /*LowerCase=*/true);
  };
  constexpr size_t Sha1Digits = 40;
  return BlobId == (BlobId.size() == Sha1Digits ? IdBy(llvm::SHA1())
                                                : IdBy(llvm::SHA256()));
}

bool describesBuild(StringRef Path) {
  StringRef File = path::filename(Path);
  return File.contains_insensitive("makefile") ||
         llvm::is_contained<StringRef>({"CMakeLists.txt", "CMakePresets.json",
                                        "meson.build", "setup.py",
                                        "compile_commands.json"},
                                       File) ||
         llvm::is_contained<StringRef>(
             {".cmake", ".mk", ".ninja", ".rsp", ".sh"}, path::extension(File));
}

/// How the working tree differs from a commit.
struct Difference {
  /// What the commit has in place of the files that are changed or deleted.
  StringMap<std::string> Texts;
  /// The files that it lacks.
  llvm::StringSet<> Absent;
  /// A symbolic link that leads elsewhere now, if there is one.
  std::string MovedLink;
};

Expected<Difference> compareWith(const Commit &Base, Sources &Today) {
  Difference Result;
  std::vector<StringRef> Changed;
  for (const auto &[Path, Stored] : Base.Blobs) {
    uint64_t Size = 0;
    if (Stored.IsLink) {
      std::array<char, PATH_MAX> Target{};
      ssize_t Length =
          ::readlink(Path.str().c_str(), Target.data(), Target.size());
      if (Length < 0 ||
          !hasContents({Target.data(), static_cast<size_t>(Length)}, Stored.Id))
        Result.MovedLink = Path;
    } else if (!fs::is_regular_file(Path)) {
      Changed.push_back(Path);
    } else if (!fs::file_size(Path, Size) && Size <= MaxSourceBytes) {
      auto Text = llvm::MemoryBuffer::getFile(Path);
      if (!Text || !hasContents((*Text)->getBuffer(), Stored.Id))
        Changed.push_back(Path);
    }
  }
  if (Error E = Base.readAll(Changed).moveInto(Result.Texts))
    return E;
  for (StringRef Path : Changed)
    if (auto Old = Result.Texts.find(Path); Old == Result.Texts.end())
      Result.Absent.insert(Path);
    // A checkout may end all its lines otherwise than the objects do.
    else if (fs::exists(Path) && splitLines(withoutByteOrderMark(
                                     Old->second)) == Today[Name(Path)].Lines)
      Result.Texts.erase(Old);
  Expected<std::vector<std::string>> Added = Base.listAdded();
  if (!Added)
    return Added.takeError();
  Result.Absent.insert_range(*Added);
  return Result;
}

/// Whether a line of a build file may bear on how a source is read: it speaks
/// of flags, or has the name or the value of one of \p Macros.
bool maySetFlags(StringRef Line, const llvm::StringSet<> &Macros) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Line.split('#').first, Words, " \t\"'=(),;:${}[]");
  return llvm::any_of(Words, [&](StringRef Word) {
    auto Mentions = [&](StringRef Topic) {
      return Word.contains_insensitive(Topic);
    };
    return !languageOfFile(Word) &&
           (Macros.contains(Word) || Word == "-G" || Word.starts_with("-D") ||
            Word.starts_with("-U") || Word.starts_with("-I") ||
            llvm::any_of(ArrayRef<StringRef>{"flags", "defin", "option", "arch",
                                             "include_dir", "stream",
                                             "build_type"},
                         Mentions));
  });
}

/// How the commit's build may differ from the one that is read.
struct BuildChange {
  /// A file that shows it, if any does.
  std::string File;
  bool MaySetFlags = false;
};

BuildChange changeOfBuild(const Difference &Changes, const Project &Built,
                          StringRef ReadAgain, Sources &Today) {
  llvm::StringSet<> Macros;
  for (const Unit &U : Built.Units)
    for (StringRef Flag : U.Flags)
      if (Flag.consume_front("-D"))
        Macros.insert_range(
            ArrayRef{Flag.split('=').first, Flag.split('=').second});
  BuildChange Result;
  for (const auto &[Path, Old] : Changes.Texts) {
    if (Path == ReadAgain ||
        !(describesBuild(Path) || (languageOfFile(Path) && !fs::exists(Path))))
      continue;
    std::vector<StringRef> Before = splitLines(Old),
                           After = Today[Name(Path)].Lines, Differing;
    llvm::sort(Before);
    llvm::sort(After);
    if (describesBuild(Path))
      std::ranges::set_symmetric_difference(Before, After,
                                            std::back_inserter(Differing));
    BuildChange Own{Path.str(), llvm::any_of(Differing, [&](StringRef Line) {
                      return maySetFlags(Line, Macros);
                    })};
    if (Result.File.empty() || std::pair(!Own.MaySetFlags, Own.File) <
                                   std::pair(!Result.MaySetFlags, Result.File))
      Result = std::move(Own);
  }
  return Result;
}

} // namespace

Expected<std::vector<Identity>> findingsAt(const Commit &Base,
                                           const Project &Built,
                                           CheckOptions Options,
                                           CheckResult &Today) {
  Sources TodaysFiles(Options.Overlays);
  Expected<Difference> Changes = compareWith(Base, TodaysFiles);
  if (!Changes)
    return Changes.takeError();
  std::vector<Identity> Known;
  if (!Changes->MovedLink.empty()) {
    Today.Notes.push_back("the symbolic link '" +
                          displayPath(Changes->MovedLink) +
                          "' has changed, so every finding counts as new");
    return Known;
  }
  Project Then = Built;
  std::string CommandsFile;
  if (!Options.Build.CommandsFile.empty())
    CommandsFile = resolvePath(currentDirectory(), Options.Build.CommandsFile);
  BuildChange OfBuild =
      changeOfBuild(*Changes, Built, CommandsFile, TodaysFiles);
  if (auto Old = Changes->Texts.find(CommandsFile);
      Old != Changes->Texts.end()) {
    Options.Build.Commands = withoutByteOrderMark(Old->second);
    if (llvm::errorToBool(loadProject(Options.Build).moveInto(Then)))
      OfBuild = {CommandsFile, /*MaySetFlags=*/true};
  }
  if (!OfBuild.File.empty())
    Today.Notes.push_back(formatv(
        "the build has changed with '{0}', and the old one cannot be read, so "
        "every {1} counts as new; a baseline can tell",
        displayPath(OfBuild.File),
        OfBuild.MaySetFlags ? "finding" : "fault of a link"));
  if (OfBuild.MaySetFlags)
    return Known;
  for (Unit &U : Then.Units) {
    if (!Changes->Absent.contains(U.Source))
      continue;
    if (StringRef Former = Base.formerPathOf(U.Source);
        !Former.empty() && Former != U.Source)
      U.Source = Former;
    else
      Changes->Texts[U.Source] = "";
  }
  // Both states are judged by today's settings.
  Changes->Texts.erase(resolvePath(currentDirectory(), Today.SettingsFile));

  Options.Overlays = std::move(Changes->Texts);
  Options.Absent = std::move(Changes->Absent);
  Options.IsOfRevision = Options.IgnoresBaseline = true;
  Options.Since.clear();
  Options.Only.clear();
  Expected<CheckResult> Found = checkProject(Then, Options);
  if (!Found)
    return Found.takeError();

  Sources Files(Options.Overlays);
  for (const Finding &F : Found->Findings) {
    if (F.Of->IsOfLink && !OfBuild.File.empty())
      continue;
    Known.push_back(Identity::of(F, Today.Root, Files));
    for (const Finding &Other : F.Others)
      Known.push_back(Identity::of(Other, Today.Root, Files));
  }
  return Known;
}

} // namespace culint
