#ifndef CULINT_SUPPRESS_OUTLINE_H
#define CULINT_SUPPRESS_OUTLINE_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

/// The functions that a file defines, by its tokens alone. It must give the
/// same names in every release, since baselines store them.
class Outline {
public:
  /// A zero must follow \p Text.
  explicit Outline(StringRef Text);

  /// Such as `solver::Grid::step/2`, with the number of parameters. Empty
  /// outside any function.
  StringRef functionAt(uint32_t Line) const;
  bool has(StringRef Function) const;

private:
  struct Function {
    std::string Spelling;
    uint32_t FirstLine = 0, LastLine = UINT32_MAX;
  };
  std::vector<Function> Functions;
};

} // namespace culint

#endif
