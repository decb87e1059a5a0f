#include "Build/ScriptFinder.h"

#include "Shell/Script.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace culint {

static bool isShellScript(StringRef Path) {
  if (!llvm::sys::fs::is_regular_file(Path))
    return false;
  constexpr size_t MaxFirstLineBytes = 128;
  auto Head = llvm::MemoryBuffer::getFileSlice(Path, MaxFirstLineBytes, 0);
  StringRef Line = Head ? (*Head)->getBuffer().split('\n').first.rtrim() : "";
  return Line.consume_front("#!")
             ? llvm::any_of(llvm::split(Line, ' '), isShell)
             : Path.ends_with(".sh");
}

std::string ScriptFinder::find(StringRef Program, StringRef Directory) {
  bool IsRelative = !Program.starts_with("/") &&
                    (Program.contains('/') || Program.ends_with(".sh"));
  std::string Spelled =
      IsRelative ? (Directory + "/" + Program).str() : Program.str();
  auto [It, IsNew] = Known.try_emplace(Spelled);
  if (IsNew && !Spelled.empty())
    if (llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Spelled);
        Path && isShellScript(*Path))
      It->second = resolvePath("/", *Path);
  return It->second;
}

} // namespace culint
