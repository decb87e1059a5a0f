#include "Driver/Prefix.h"

#include "Facts/Encoding.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

namespace culint {

namespace fs = llvm::sys::fs;

StringRef macroOf(StringRef Flag) {
  if (!Flag.consume_front("-D") && !Flag.consume_front("-U"))
    return "";
  return Flag.take_until([](char C) { return C == '=' || C == '('; });
}

/// The folder of the project's that a flag adds to the include path, if any.
static StringRef folderOf(StringRef Flag) {
  return Flag.consume_front("-I") || Flag.consume_front("-iquote") ? Flag : "";
}

/// \p U with nothing of the project's in it.
static Unit bare(Unit U) {
  U.Source.clear();
  llvm::erase_if(U.Flags, [](StringRef Flag) {
    return !macroOf(Flag).empty() || !folderOf(Flag).empty() ||
           Flag.starts_with("-include") || Flag.starts_with("-imacros");
  });
  return U;
}

std::string PrefixStore::familyOf(const Unit &U) const {
  return Entries.keyOf("family", parseSettings(bare(U)));
}

std::string PrefixStore::keyOf(const Prefix &P,
                               std::optional<GpuArch> Arch) const {
  GpuArch Device = Arch.value_or(GpuArch());
  return Entries.keyOf("prefix",
                       {encode(P, Entries.Paths),
                        std::to_string(Device.Number) + Device.Suffix});
}

std::optional<PrefixStore::Built> PrefixStore::find(StringRef Key) {
  std::optional<Built> Found;
  if (std::optional<std::string> Bytes = Entries.read(Key))
    Found = decode<Built>(*Bytes, Entries.Paths);
  if (Found && Found->IsFit &&
      Entries.stampOf(Name(Entries.pathOf(Key) + ".pch")) != Found->Stamp)
    return std::nullopt;
  return Found;
}

std::vector<Prefix> PrefixStore::existing() {
  std::vector<Prefix> Result;
  for (const std::string &Key : Entries.keysOf("prefix"))
    if (std::optional<std::string> Bytes = Entries.read(Key))
      if (std::optional<Built> Found = decode<Built>(*Bytes, Entries.Paths);
          Found && Found->IsForHost && Found->IsFit)
        Result.push_back(std::move(Found->Of));
  return Result;
}

PrefixStore::Built PrefixStore::ensure(const Prefix &P, const Unit &U,
                                       std::optional<GpuArch> Arch) {
  std::string Key = keyOf(P, Arch), Output = Entries.pathOf(Key) + ".pch";
  // The lock ends with the process, however that ends.
  int Lock = -1;
  if (!fs::openFileForWrite(Entries.pathOf(Key) + ".lock", Lock))
    (void)fs::lockFile(Lock);
  llvm::scope_exit Unlock([&] { (void)fs::closeFile(Lock); });
  if (std::optional<Built> Found = find(Key))
    return *Found;

  Unit Like = bare(U);
  llvm::append_range(Like.Flags, P.Macros);
  FileLog Log;
  std::optional<std::vector<Name>> LookedUp =
      precompile(Like, Arch, P.Spellings, Log.watch(Disk), Output);
  Built Made{P, !Arch, false, {}, Entries.keep(Log.uses()), 0};
  if (auto File = llvm::MemoryBuffer::getFile(Output); File && LookedUp) {
    Made.IsFit = true;
    Made.LookedUp = std::move(*LookedUp);
    Made.Stamp = stampOf((*File)->getBuffer());
  }
  Entries.write(Key, Made.Inputs, encode(Made, Entries.Paths));
  return Made;
}

std::string PrefixStore::use(const Prefix &P, const Unit &U,
                             std::optional<GpuArch> Arch,
                             std::vector<std::string> &Conditions) {
  Built Made = ensure(P, U, Arch);
  if (!Made.IsFit)
    return {};
  // Most names start with one of a few folders, which settle them all.
  std::vector<FileUse> Absent;
  for (StringRef Flag : U.Flags) {
    StringRef Folder = folderOf(Flag);
    StringMap<bool> Exists;
    auto Has = [&](StringRef Relative) {
      auto [It, IsNew] = Exists.try_emplace(Relative);
      if (!IsNew)
        return It->second;
      Name Path((Folder + "/" + Relative).str());
      It->second = Disk->exists(Path.str());
      if (!It->second)
        Absent.push_back({Path, FileUse::Missing});
      return It->second;
    };
    for (Name Header : Made.LookedUp)
      if (StringRef Top = Header.str().split('/').first;
          !Folder.empty() && !Top.empty() && !Top.starts_with(".") &&
          Has(Top) && Has(Header.str()))
        return {};
  }
  Conditions.push_back(Made.Inputs);
  Conditions.push_back(Entries.keep(Absent));
  return Entries.pathOf(keyOf(P, Arch)) + ".pch";
}

} // namespace culint
