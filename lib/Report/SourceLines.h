#ifndef CULINT_REPORT_SOURCELINES_H
#define CULINT_REPORT_SOURCELINES_H

#include "IR/Location.h"

#include <optional>
#include <string>
#include <vector>

namespace culint {

/// The line that a location is on, cut where its range begins and ends.
struct MarkedLine {
  std::string Before;
  std::string Marked;
  std::string After;

  /// Keeps only what is near the start of the range, if the line is long.
  void shorten();
};

/// Reads each file that a report quotes once.
class SourceLines {
public:
  /// Nothing if the file or the line is no longer there.
  std::optional<MarkedLine> lineAt(const Location &Where);
  /// None if the file is no longer there.
  ArrayRef<std::string> linesOf(Name File);

private:
  DenseMap<Name, std::vector<std::string>> Files;
};

} // namespace culint

#endif
