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

std::vector<std::string> sharedSettings(Unit U) {
  U.Source.clear();
  return parseSettings(U);
}

std::string PrefixStore::familyOf(const Unit &U) const {
  return Entries.keyOf("family", parseSettings(bare(U)));
}

/// By its hash, so that no other run can put another in its place.
std::string PrefixStore::fileOf(const Built &Made) const {
  return Entries.pathOf(std::to_string(Made.Stamp) + ".pch");
}

std::optional<PrefixStore::Built> PrefixStore::find(StringRef Key) {
  std::optional<Built> Found;
  if (std::optional<std::string> Bytes = Entries.read(Key))
    Found = decode<Built>(*Bytes, Entries.Paths);
  if (Found && Found->Stamp != 0 &&
      Entries.stampOf(Name(fileOf(*Found))) != Found->Stamp)
    return std::nullopt;
  return Found;
}

std::vector<Prefix> PrefixStore::existing() {
  std::vector<Prefix> Result;
  for (const std::string &Key : Entries.keysOf("prefix"))
    if (std::optional<std::string> Bytes = Entries.read(Key))
      if (std::optional<Built> Found = decode<Built>(*Bytes, Entries.Paths);
          Found && Found->Of && Found->Stamp != 0)
        Result.push_back(std::move(*Found->Of));
  return Result;
}

std::optional<PrefixStore::Built> PrefixStore::obtain(const std::string &Key,
                                                      IfMissing Then,
                                                      std::optional<Prefix> Of,
                                                      Compile Make) {
  if (Then == IfMissing::DoWithout)
    return find(Key);
  // The lock ends with the process, however that ends.
  int Lock = -1;
  if (!fs::openFileForWrite(Entries.pathOf(Key) + ".lock", Lock))
    (void)fs::lockFile(Lock);
  llvm::scope_exit Unlock([&] { (void)fs::closeFile(Lock); });
  if (std::optional<Built> Found = find(Key))
    return Found;

  FileLog Log;
  std::optional<PrecompiledHeaders> Headers = Make(Log.watch(Disk));
  Built Made{std::move(Of), {}, {}, Entries.keep(Log.uses()), 0};
  if (Headers) {
    StringRef Bytes(Headers->Bytes.data(), Headers->Bytes.size());
    Made.LookedUp = std::move(Headers->LookedUp);
    Made.Code = std::move(Headers->Code);
    Made.Stamp = stampOf(Bytes);
    if (!Entries.writeFile(fileOf(Made), Bytes))
      return std::nullopt;
  }
  Entries.write(Key, Made.Inputs, encode(Made, Entries.Paths));
  return Made;
}

bool PrefixStore::isHidden(const Built &Made, const Unit &U,
                           std::vector<FileUse> &Absent) {
  // Most names start with one of a few folders, which settle them all.
  for (StringRef Flag : U.Flags) {
    StringRef Folder = folderOf(Flag);
    StringMap<bool> Exists;
    auto Has = [&](StringRef Relative) {
      auto [It, IsNew] = Exists.try_emplace(Relative);
      if (!IsNew)
        return It->second;
      Name Path((Folder + "/" + Relative).str());
      It->second = Entries.exists(Path);
      if (!It->second)
        Absent.push_back({Path, FileUse::Missing});
      return It->second;
    };
    for (Name Header : Made.LookedUp)
      if (StringRef Top = Header.str().split('/').first;
          !Folder.empty() && !Top.empty() && !Top.starts_with(".") &&
          Has(Top) && Has(Header.str()))
        return true;
  }
  return false;
}

Precompiled PrefixStore::use(const Prefix &P, const Unit &U,
                             std::optional<GpuArch> Arch, IfMissing Then,
                             std::vector<std::string> &Conditions) {
  std::optional<Built> Made = obtain(
      Entries.keyOf("prefix", {encode(P, Entries.Paths), encode(Arch)}), Then,
      Arch ? std::nullopt : std::optional(P), [&](const FileSystem &Watched) {
        Unit Like = bare(U);
        llvm::append_range(Like.Flags, P.Macros);
        return precompile(Like, Arch, P.Spellings, "", Watched);
      });
  std::vector<FileUse> Absent;
  if (!Made || Made->Stamp == 0 || isHidden(*Made, U, Absent))
    return {};
  Conditions.push_back(Made->Inputs);
  Conditions.push_back(Entries.keep(Absent));
  return {fileOf(*Made), std::nullopt};
}

Precompiled PrefixStore::use(const Preamble &Includes, Precompiled Base,
                             const Unit &U, std::optional<GpuArch> Arch,
                             IfMissing Then,
                             std::vector<std::string> &Conditions) {
  // The file names the project's headers and its base by their whole paths, so
  // it does not move with them.
  uint64_t Settings =
      stampOf(encode(sharedSettings(U)) + encode(Includes) + Base.File);
  std::optional<Built> Made = obtain(
      Entries.keyOf("preamble", {std::to_string(Settings), encode(Arch)}), Then,
      std::nullopt, [&](const FileSystem &Watched) {
        return precompile(U, Arch, Includes, Base.File, Watched);
      });
  if (!Made || Made->Stamp == 0)
    return Base;
  Conditions.push_back(Made->Inputs);
  return {fileOf(*Made), std::move(Made->Code)};
}

} // namespace culint
