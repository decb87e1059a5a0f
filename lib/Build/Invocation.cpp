#include "Build/Invocation.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace culint {
namespace {

std::optional<Language> languageOf(StringRef Spelling) {
  return llvm::StringSwitch<std::optional<Language>>(Spelling)
      .Case("c", Language::C)
      .Cases({"cc", "cpp", "cxx", "c++", "C", "cp", "CPP"}, Language::Cxx)
      .Cases({"cu", "cuda"}, Language::Cuda)
      .Default(std::nullopt);
}

/// The options files of one command.
struct FilesRead {
  std::vector<std::string> Open;
  size_t Count = 0, Bytes = 0;
};

Expected<std::string> openOptionsFile(const std::string &Path,
                                      FilesRead &SoFar) {
  auto Named = [](StringRef File) {
    return "options file '" + displayPath(File) + "'";
  };
  if (llvm::is_contained(SoFar.Open, Path))
    return makeError(Named(Path) + " includes itself");
  SoFar.Open.push_back(Path);
  if (SoFar.Open.size() > limits::Nesting)
    return makeError(Named(Path) + " is nested more than " +
                     Twine(limits::Nesting) + " deep");
  if (++SoFar.Count > limits::FilesPerCommand)
    return makeError("the command with " + Named(SoFar.Open[0]) +
                     " reads more than " + Twine(limits::FilesPerCommand) +
                     " of them");
  Expected<std::string> Text = readTextFile(Path, "options file");
  SoFar.Bytes += Text ? Text->size() : 0;
  if (SoFar.Bytes > limits::CommandBytes)
    return limits::tooLong("the command with " + Named(SoFar.Open[0]));
  return Text;
}

/// cl::ExpansionContext knows only `@file`, not nvcc's `--options-file a,b`,
/// and has none of the limits that docs/limits.md states.
Error expandInto(ArrayRef<std::string> Arguments, StringRef Directory,
                 FilesRead &SoFar, std::vector<std::string> &Result) {
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    SmallVector<StringRef> Files;
    if ((Argument == "--options-file" || Argument == "-optf") &&
        !Arguments.empty())
      StringRef(Arguments.consume_front()).split(Files, ',');
    else if (Argument.consume_front("--options-file=") ||
             Argument.consume_front("-optf="))
      Argument.split(Files, ',');
    else if (Argument.consume_front("@"))
      Files.push_back(Argument);
    else
      Result.push_back(Argument.str());

    for (StringRef File : Files) {
      std::string Path = resolvePath(Directory, File);
      // CMake writes these while it builds; they only locate C++20 modules.
      if (File.ends_with(".modmap"))
        continue;
      Expected<std::string> Text = openOptionsFile(Path, SoFar);
      if (!Text)
        return Text.takeError();
      llvm::BumpPtrAllocator Memory;
      llvm::StringSaver Saver(Memory);
      SmallVector<const char *> Words;
      llvm::cl::TokenizeGNUCommandLine(*Text, Saver, Words);
      if (Error E =
              expandInto(std::vector<std::string>(Words.begin(), Words.end()),
                         Directory, SoFar, Result))
        return E;
      SoFar.Open.pop_back();
    }
  }
  return Error::success();
}

} // namespace

std::optional<Language> languageOfFile(StringRef Path) {
  return languageOf(llvm::sys::path::extension(Path).substr(1));
}

bool isBinary(StringRef Path) {
  StringRef File = llvm::sys::path::filename(Path);
  return File.contains(".so.") || llvm::is_contained<StringRef>(
                                      {".o", ".obj", ".lo", ".a", ".la", ".so"},
                                      llvm::sys::path::extension(File));
}

void Invocation::addFile(StringRef Path) {
  std::optional<Language> Lang = languageOfFile(Path);
  // A word that names no file is the value of an option that is not known.
  if (ForcedLanguage && !isBinary(Path) &&
      (Lang || llvm::sys::fs::is_regular_file(resolvePath(Directory, Path))))
    Lang = ForcedLanguage;
  std::vector<std::string> Matches;
  if (isPattern(Path) && !isBinary(Path))
    Matches = filesMatching(resolvePattern(Directory, Path));
  if (Matches.empty())
    Inputs.push_back(
        {Path.str(), false, InWholeArchive, InStatic, Lang, false, Group});
  for (std::string &Each : Matches) {
    std::optional<Language> Own = Lang ? Lang : languageOfFile(Each);
    if (Own && ForcedLanguage)
      Own = ForcedLanguage;
    Inputs.push_back(
        {std::move(Each), false, InWholeArchive, InStatic, Own, false, Group});
  }
}

void Invocation::addLibrary(StringRef Library) {
  Inputs.push_back({Library.str(), true, InWholeArchive, InStatic, std::nullopt,
                    false, Group});
}

void Invocation::forceLanguage(StringRef Spelling) {
  ForcedLanguage = languageOf(Spelling);
}

static std::optional<GpuArch> archNamed(StringRef Spelling) {
  StringRef Version = Spelling.split('_').second;
  unsigned Number = 0;
  if (Version.consumeInteger(10, Number))
    return std::nullopt;
  return GpuArch{Number, Version.empty() ? '\0' : Version.front()};
}

void Invocation::addArch(StringRef Spelling) {
  if (Spelling == "all" || Spelling == "all-major" || Spelling == "native")
    ArchGroup = Spelling;
  if (std::optional<GpuArch> Arch = archNamed(Spelling))
    Common.Archs.push_back(*Arch);
}

void Invocation::addImages(StringRef List) {
  SmallVector<StringRef> Names;
  llvm::SplitString(List, Names, "[]\"\\, ");
  for (StringRef Each : Names)
    if (std::optional<GpuArch> Arch = archNamed(Each))
      Common.Images.push_back({*Arch, /*IsPtx=*/!Each.starts_with("sm_")});
}

Expected<std::vector<std::string>>
expandOptionsFiles(ArrayRef<std::string> Arguments, StringRef Directory) {
  FilesRead SoFar;
  std::vector<std::string> Result;
  if (Error E = expandInto(Arguments, Directory, SoFar, Result))
    return E;
  return Result;
}

} // namespace culint
