#ifndef CULINT_FIXES_LINES_H
#define CULINT_FIXES_LINES_H

#include "Rules/Fix.h"

#include <optional>

namespace culint {

/// Between positions and offsets in a file's bytes. Lines end where Clang ends
/// them: at LF, CRLF and a lone CR.
class Lines {
public:
  explicit Lines(StringRef Text);

  std::optional<size_t> offsetOf(Position At) const;
  Position positionOf(size_t Offset) const;
  /// What ends line \p Number, or the line before it if nothing does.
  StringRef endOf(uint32_t Number) const;

private:
  StringRef Text;
  std::vector<size_t> Starts;
};

} // namespace culint

#endif
