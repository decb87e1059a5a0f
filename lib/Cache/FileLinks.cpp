#include "Cache/FileLinks.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

LinkFinder::Identity LinkFinder::identify(Name Path) {
  auto [Known, IsNew] = Files.try_emplace(Path);
  if (!IsNew)
    return Known->second;
  StringRef Folder = path::parent_path(Path.str());
  auto [Real, IsNewFolder] = Folders.try_emplace(Folder);
  if (IsNewFolder)
    Real->second = resolvePath("/", Folder);
  std::string Resolved = Real->second + "/" + path::filename(Path.str()).str();
  fs::file_status Status;
  std::error_code Failed = fs::status(Resolved, Status, /*Follow=*/false);
  if (!Failed && fs::is_symlink_file(Status))
    Failed = fs::status(Resolved = resolvePath("/", Resolved), Status);

  SmallString<256> Plain(Path.str());
  path::remove_dots(Plain, /*remove_dot_dot=*/true);
  if (Plain != Resolved)
    Known->second.Resolved = Name(Resolved);
  if (!Failed)
    Known->second.Id = Status.getUniqueID();
  return Known->second;
}

std::vector<FileLink> LinkFinder::among(ArrayRef<FileUse> Uses) {
  std::vector<FileLink> Links;
  DenseMap<fs::UniqueID, Name> FirstNames;
  for (auto [Index, Use] : llvm::enumerate(Uses)) {
    if (Use.Stamp == FileUse::Missing)
      continue;
    auto [Target, Id] = identify(Use.Path);
    if (Id)
      if (auto [First, IsNew] = FirstNames.try_emplace(*Id, Use.Path);
          !IsNew && !Target)
        Target = First->second;
    if (Target)
      Links.push_back({static_cast<uint32_t>(Index), Target});
  }
  return Links;
}

} // namespace culint
