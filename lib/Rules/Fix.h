#ifndef CULINT_RULES_FIX_H
#define CULINT_RULES_FIX_H

#include "Support/Name.h"

#include <string>
#include <vector>

namespace culint {

/// Counted as in a Location.
struct Position {
  uint32_t Line = 0;
  uint32_t Column = 0;

  auto operator<=>(const Position &) const = default;

  void fields(auto &Visit) { Visit(Line, Column); }
};

/// Puts Text, whose lines end in `\n`, in the place of [Begin, End).
struct Edit {
  Name File;
  Position Begin, End;
  std::string Text;
  /// The stampOf the contents that it is for.
  uint64_t Stamp = 0;

  void fields(auto &Visit) { Visit(File, Begin, End, Text, Stamp); }
};

/// Edits that remove a finding, and are made together or not at all.
struct Fix {
  /// An order, such as "free it with cudaFreeHost".
  std::string Title;
  /// It is the one right edit, whatever the author meant.
  bool IsSafe = false;
  std::vector<Edit> Edits;

  void fields(auto &Visit) { Visit(Title, IsSafe, Edits); }
};

} // namespace culint

#endif
