#ifndef CULINT_FRONTEND_UNSAVED_H
#define CULINT_FRONTEND_UNSAVED_H

#include "Frontend/FileLog.h"

namespace culint {

/// \p Disk, with \p Texts in the place of the files whose resolved paths are
/// their keys. The texts are not copied. The other files in \p Absent are
/// hidden.
FileSystem withUnsaved(FileSystem Disk, const StringMap<std::string> &Texts,
                       const llvm::StringSet<> &Absent = {});

} // namespace culint

#endif
