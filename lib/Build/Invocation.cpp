#include "Build/Invocation.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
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

bool isBinary(StringRef Path) {
  StringRef File = llvm::sys::path::filename(Path);
  return File.ends_with(".o") || File.ends_with(".obj") ||
         File.ends_with(".a") || File.ends_with(".so") || File.contains(".so.");
}

Error expandInto(ArrayRef<std::string> Arguments, StringRef Directory,
                 std::vector<std::string> &Open,
                 std::vector<std::string> &Result) {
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
      if (llvm::is_contained(Open, Path))
        return makeError("options file '" + displayPath(Path) +
                         "' includes itself");
      Expected<std::string> Text = readTextFile(Path, "options file");
      if (!Text)
        return Text.takeError();
      llvm::BumpPtrAllocator Memory;
      llvm::StringSaver Saver(Memory);
      SmallVector<const char *> Words;
      llvm::cl::TokenizeGNUCommandLine(*Text, Saver, Words);
      Open.push_back(Path);
      if (Error E =
              expandInto(std::vector<std::string>(Words.begin(), Words.end()),
                         Directory, Open, Result))
        return E;
      Open.pop_back();
    }
  }
  return Error::success();
}

} // namespace

void Invocation::addFile(StringRef Path) {
  std::optional<Language> Lang =
      languageOf(llvm::sys::path::extension(Path).substr(1));
  if (ForcedLanguage && !isBinary(Path))
    Lang = ForcedLanguage;
  Inputs.push_back({Path.str(), false, InWholeArchive, InStatic, Lang});
}

void Invocation::addLibrary(StringRef Library) {
  Inputs.push_back(
      {Library.str(), true, InWholeArchive, InStatic, std::nullopt});
}

void Invocation::forceLanguage(StringRef Spelling) {
  ForcedLanguage = languageOf(Spelling);
}

void Invocation::addArch(StringRef Spelling) {
  if (Spelling == "all" || Spelling == "all-major") {
    for (unsigned Number : {75, 80, 90, 100, 120})
      Common.Archs.push_back({Number, 0});
    return;
  }
  StringRef Version = Spelling.split('_').second;
  if (unsigned Number = 0; !Version.consumeInteger(10, Number))
    Common.Archs.push_back({Number, Version.empty() ? '\0' : Version.front()});
}

Expected<std::vector<std::string>>
expandOptionsFiles(ArrayRef<std::string> Arguments, StringRef Directory) {
  std::vector<std::string> Open;
  std::vector<std::string> Result;
  if (Error E = expandInto(Arguments, Directory, Open, Result))
    return E;
  return Result;
}

} // namespace culint
