#include "Precompile/Prefix.h"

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

Prefix Prefix::upTo(size_t Depth) const {
  Prefix Lower = *this;
  if (Depth < Below.size()) {
    Lower.Spellings.resize(Below[Depth]);
    Lower.Paths.resize(Below[Depth]);
    Lower.Below.resize(Depth);
  }
  return Lower;
}

/// By its hash, so that no other run can put another in its place.
std::string PrefixStore::fileOf(uint64_t Stamp) const {
  return Stamp ? Entries.pathOf(std::to_string(Stamp) + ".pch") : "";
}

/// A file names its base by the whole path, so it does not move with the cache.
std::string PrefixStore::keyOf(const Prefix &P, uint64_t Base,
                               std::optional<GpuArch> OlderArch) const {
  return Entries.keyOf("prefix", {encode(P, Entries.Paths), encode(OlderArch),
                                  std::to_string(stampOf(fileOf(Base)))});
}

std::optional<PrefixStore::Built> PrefixStore::find(StringRef Key) {
  std::optional<Built> Found;
  if (std::optional<std::string> Bytes = Entries.read(Key))
    Found = decode<Built>(*Bytes, Entries.Paths);
  if (Found && Found->Stamp != 0 &&
      Entries.OnDisk.stampOf(Name(fileOf(Found->Stamp))) != Found->Stamp)
    return std::nullopt;
  return Found;
}

std::vector<Prefix> PrefixStore::existing() {
  std::vector<Prefix> Result;
  for (const std::string &Key : Entries.keysOf("prefix"))
    if (std::optional<std::string> Bytes = Entries.read(Key))
      if (std::optional<Built> Found = decode<Built>(*Bytes, Entries.Paths);
          Found && Found->Of && Found->Stamp != 0 &&
          Key == keyOf(*Found->Of, Found->Base, std::nullopt))
        Result.push_back(std::move(*Found->Of));
  return Result;
}

std::optional<PrefixStore::Built>
PrefixStore::obtain(const std::string &Key, IfMissing Then, Built Made,
                    std::vector<std::string> Conditions, Compile Make) {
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
  Made.Inputs = Conditions.emplace_back(Entries.keep(Log.uses()));
  if (Headers) {
    StringRef Bytes(Headers->Bytes.data(), Headers->Bytes.size());
    Made.LookedUp = std::move(Headers->LookedUp);
    Made.Code = std::move(Headers->Code);
    Made.Stamp = stampOf(Bytes);
    if (!Entries.writeFile(fileOf(Made.Stamp), Bytes))
      return std::nullopt;
  }
  Entries.write(Key, Conditions, encode(Made, Entries.Paths));
  return Made;
}

bool PrefixStore::isHidden(const Built &Made, const Unit &U, FileLog &Lookups) {
  // Most names start with one of a few folders, which settle them all.
  for (StringRef Flag : U.Flags) {
    StringRef Folder = folderOf(Flag);
    StringMap<bool> Exists;
    auto Has = [&](StringRef Relative) {
      auto [It, IsNew] = Exists.try_emplace(Relative);
      if (!IsNew)
        return It->second;
      Name Path((Folder + "/" + Relative).str());
      It->second = Entries.OnDisk.exists(Path);
      if (!It->second)
        Lookups.note(Path.str(), FileUse::Missing);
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

std::optional<PrefixStore::Built>
PrefixStore::obtainLayer(const Prefix &P, uint64_t Base, const Unit &U,
                         std::optional<GpuArch> Arch, IfMissing Then,
                         ArrayRef<std::string> Conditions) {
  bool IsOlder = Arch && Arch != U.Archs.back();
  return obtain(keyOf(P, Base, IsOlder ? Arch : std::nullopt), Then,
                {.Of = IsOlder ? std::nullopt : std::optional(P), .Base = Base},
                Conditions, [&](const FileSystem &Watched) {
                  Unit Like = bare(U);
                  llvm::append_range(Like.Flags, P.Macros);
                  ArrayRef<Name> Own = P.Spellings;
                  return precompile(Like, Arch,
                                    Own.drop_front(Base ? P.Below.back() : 0),
                                    fileOf(Base), Watched);
                });
}

Precompiled PrefixStore::use(const Prefix *P, const Preamble *Includes,
                             const Unit &U, std::optional<GpuArch> Arch,
                             IfMissing Then, Dependencies &Into) {
  uint64_t Top = 0;
  std::vector<std::string> Lists;
  llvm::scope_exit Report([&] { llvm::append_range(Into.Lists, Lists); });
  for (size_t Depth = 0; P && Depth <= P->Below.size(); ++Depth) {
    std::optional<Built> Made =
        obtainLayer(P->upTo(Depth), Top, U, Arch, Then, Lists);
    // The preamble counts on all of the prefix's headers.
    if (!Made || Made->Stamp == 0 || isHidden(*Made, U, Into.Own))
      return {fileOf(Top), std::nullopt};
    Lists.push_back(Made->Inputs);
    Top = Made->Stamp;
  }
  std::string Base = fileOf(Top);
  if (!Includes)
    return {Base, std::nullopt};

  // The file names the project's headers by their whole paths, so it does not
  // move with them.
  uint64_t Settings =
      stampOf(encode(sharedSettings(U)) + encode(*Includes) + Base);
  std::optional<Built> Made = obtain(
      Entries.keyOf("preamble", {std::to_string(Settings), encode(Arch)}), Then,
      {}, Lists, [&](const FileSystem &Watched) {
        return precompile(U, Arch, *Includes, Base, Watched);
      });
  if (!Made || Made->Stamp == 0)
    return {Base, std::nullopt};
  Lists.push_back(Made->Inputs);
  return {fileOf(Made->Stamp), std::move(Made->Code)};
}

} // namespace culint
