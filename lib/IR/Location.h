#ifndef CULINT_IR_LOCATION_H
#define CULINT_IR_LOCATION_H

#include "Support/Name.h"

#include <cstdint>
#include <tuple>

namespace culint {

/// A place in a file on disk. Code that a macro produces is placed where the
/// macro is used, and a macro's argument where it is written.
struct Location {
  /// An absolute path with no symbolic link in it.
  Name File;
  uint32_t Line = 0;
  /// In bytes, from 1. A byte-order mark does not count.
  uint16_t Column = 0;
  /// The bytes to underline, all on this line; may be zero.
  uint16_t Length = 0;

  explicit operator bool() const { return Line != 0; }
  bool operator==(const Location &) const = default;
  bool operator<(const Location &Other) const {
    return std::tie(File, Line, Column, Length) <
           std::tie(Other.File, Other.Line, Other.Column, Other.Length);
  }

  void fields(auto &Visit) { Visit(File, Line, Column, Length); }
};

} // namespace culint

#endif
