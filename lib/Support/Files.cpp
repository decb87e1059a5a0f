#include "Support/Files.h"

#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace culint {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Expected<std::string> readTextFile(StringRef Path, StringRef What) {
  auto Buffer = llvm::MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return makeError("cannot read " + What + " '" + displayPath(Path) +
                     "': " + Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  return Text.str();
}

std::string currentDirectory() {
  SmallString<256> Directory;
  if (fs::real_path(".", Directory))
    return "/";
  return Directory.str().str();
}

std::string resolvePath(StringRef Directory, const Twine &Path) {
  SmallString<256> Full;
  Path.toVector(Full);
  if (!path::is_absolute(Full)) {
    Full = Directory;
    path::append(Full, Path);
  }
  // Outputs are named before they are built, so only a prefix may exist.
  SmallString<256> Real;
  StringRef Existing = Full;
  while (!Existing.empty() && fs::real_path(Existing, Real))
    Existing = path::parent_path(Existing);
  if (Existing.size() < Full.size())
    path::append(Real, Full.substr(Existing.size()));
  path::remove_dots(Real, /*remove_dot_dot=*/true);
  return Real.str().str();
}

bool isUnder(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::string displayPath(StringRef Path) {
  static const std::string Here = currentDirectory();
  if (Here == "/" || !isUnder(Path, Here))
    return Path.str();
  return Path == Here ? "." : Path.drop_front(Here.size() + 1).str();
}

} // namespace culint
