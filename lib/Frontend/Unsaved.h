#ifndef CULINT_FRONTEND_UNSAVED_H
#define CULINT_FRONTEND_UNSAVED_H

#include "Frontend/FileLog.h"

namespace culint {

/// \p Disk, with \p Texts in the place of the files whose resolved paths are
/// their keys. The texts are not copied.
FileSystem withUnsaved(FileSystem Disk, const StringMap<std::string> &Texts);

} // namespace culint

#endif
