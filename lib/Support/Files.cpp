#include "Support/Files.h"

#include "Support/Error.h"
#include "Support/Limits.h"
#include "Support/TemporaryFile.h"
#include "Support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Error cannotWrite(StringRef Path, std::error_code Cause) {
  if (!Cause)
    return Error::success();
  return makeError(
      "cannot write " +
      (Path == "-" ? "to standard output" : "'" + Path.str() + "'") + ": " +
      Cause.message());
}

std::error_code flushStream(llvm::raw_fd_ostream &OS) {
  OS.flush();
  std::error_code Cause = OS.error();
  OS.clear_error();
  return Cause;
}

/// A pipe or a device may have no end.
Expected<std::string> readWithinLimit(fs::file_t File) {
  fs::file_status Status;
  uint64_t Size = fs::status(File, Status) ? 0 : Status.getSize();
  std::string Text;
  Text.reserve(Size <= limits::FileBytes ? Size : 0);
  for (char Chunk[1 << 16]; Size <= limits::FileBytes;) {
    Expected<size_t> Count = fs::readNativeFile(File, Chunk);
    if (!Count)
      return Count.takeError();
    if (*Count == 0)
      return Text;
    Size = Text.size() + *Count;
    if (Size <= limits::FileBytes)
      Text.append(Chunk, *Count);
  }
  return makeError("it is larger than " + Twine(limits::FileBytes >> 20) +
                   " MiB");
}

Expected<std::string> readWithinLimit(StringRef Path) {
  if (Path == "-")
    return readWithinLimit(fs::getStdinHandle());
  Expected<fs::file_t> File = fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  llvm::scope_exit Close([&] { (void)fs::closeFile(*File); });
  return readWithinLimit(*File);
}

} // namespace

Expected<std::string> readTextFile(StringRef Path, StringRef What) {
  Expected<std::string> Text = readWithinLimit(Path);
  if (!Text)
    return makeError("cannot read " + What + " '" + displayPath(Path) +
                     "': " + toString(Text.takeError()));
  // PowerShell's `>` writes it.
  if (llvm::hasUTF16ByteOrderMark({Text->data(), Text->size()}))
    return makeError("cannot read " + What + " '" + displayPath(Path) +
                     "': " + SavedAsUtf16);
  Text->erase(0, Text->size() - withoutByteOrderMark(*Text).size());
  return Text;
}

Error writeFile(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  if (Path == "-") {
    Write(llvm::outs());
    return flushStandardOutput();
  }
  // Renaming a new file over a pipe, a device or a link would destroy it.
  if (fs::file_status Status; !fs::status(Path, Status, /*Follow=*/false) &&
                              !fs::is_regular_file(Status)) {
    std::error_code Cause;
    llvm::raw_fd_ostream OS(Path, Cause);
    if (Cause)
      return cannotWrite(Path, Cause);
    Write(OS);
    return cannotWrite(Path, flushStream(OS));
  }
  return cannotWrite(Path, replaceFile(Path, Write));
}

Error checkWritable(StringRef Path) {
  if (Path == "-")
    return Error::success();
  if (fs::is_directory(Path))
    return cannotWrite(Path, std::make_error_code(std::errc::is_a_directory));
  std::string Full = resolvePath(currentDirectory(), Path);
  return cannotWrite(
      Path, fs::access(fs::exists(Path) ? Path : path::parent_path(Full),
                       fs::AccessMode::Write));
}

Error flushStandardOutput() {
  return cannotWrite("-", flushStream(llvm::outs()));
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
  StringRef Existing = Full.size() < PATH_MAX ? Full.str() : "";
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

StringRef relativePath(StringRef Path, StringRef Directory) {
  return isUnder(Path, Directory) ? Path.substr(Directory.rtrim('/').size() + 1)
                                  : Path;
}

std::string displayPath(StringRef Path) {
  static const std::string Here = currentDirectory();
  if (Here == "/" || !isUnder(Path, Here))
    return Path.str();
  return Path == Here ? "." : Path.drop_front(Here.size() + 1).str();
}

} // namespace culint
