// Places in a text: as culint counts them, as the protocol does, and after an
// edit.

#ifndef CULINT_SERVER_TEXT_H
#define CULINT_SERVER_TEXT_H

#include "IR/Location.h"
#include "Rules/Fix.h"

namespace culint::server {

/// From 0, and in UTF-16 code units.
struct Cursor {
  int64_t Line = 0, Character = 0;

  auto operator<=>(const Cursor &) const = default;
};

/// A text that ends its lines at LF, CRLF and a lone CR, as both Clang and the
/// protocol do. A place beyond a line or the text is taken for its end.
class EditorLines {
public:
  explicit EditorLines(StringRef Text);

  size_t offsetOf(Position At) const;
  size_t offsetOf(Cursor At) const;
  Position positionOf(size_t Offset) const;
  Cursor cursorOf(size_t Offset) const;

  size_t count() const { return Starts.size(); }
  /// From 0, and without its end.
  StringRef line(size_t Index) const;
  size_t indexOf(size_t Offset) const;
  /// That of the first line.
  StringRef lineEnd() const;

  const StringRef Text;

private:
  size_t firstColumnOf(size_t Index) const;

  std::vector<size_t> Starts;
};

/// Carries the places in one text of a file over to a later one.
class Shift {
public:
  Shift(Name File, StringRef Before, StringRef After);

  /// Whether all of its line has gone, with nothing in its place.
  bool deletes(const Location &Where) const;
  /// A place in text that has gone is put where that text was.
  void move(Location &Where) const;
  /// Returns whether \p Change still replaces what it was meant to.
  bool move(Edit &Change) const;

private:
  /// Nothing if the line has changed around it.
  std::optional<size_t> follow(size_t Offset) const;

  Name File;
  EditorLines Before, After;
  /// The bytes that the two have in common at either end.
  size_t Head = 0, Tail = 0;
};

} // namespace culint::server

#endif
