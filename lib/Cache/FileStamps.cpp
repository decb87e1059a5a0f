#include "Cache/FileStamps.h"

namespace culint {

bool FileStamps::exists(Name Path) {
  auto [It, IsNew] = Existing.try_emplace(Path);
  if (IsNew)
    It->second = Disk->exists(Path.str());
  return It->second;
}

uint64_t FileStamps::stampOf(Name Path) {
  auto [It, IsNew] = Stamps.try_emplace(Path, FileUse::Missing);
  if (!IsNew)
    return It->second;
  // A pipe or a device may have no end, and only workers may meet that.
  if (auto Status = Disk->status(Path.str()); Status && Status->isRegularFile())
    if (auto Buffer = Disk->getBufferForFile(Path.str(), -1,
                                             /*RequiresNullTerminator=*/false))
      It->second = culint::stampOf((*Buffer)->getBuffer());
  return It->second;
}

} // namespace culint
