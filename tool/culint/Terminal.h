#ifndef CULINT_TOOL_TERMINAL_H
#define CULINT_TOOL_TERMINAL_H

#include "Options.h"

#include <chrono>

namespace culint {

/// Turns colour on or off for standard output and standard error.
void chooseColors(ColorMode Mode);

/// Shows on standard error how far a long run has come: one line that is
/// rewritten on a terminal, and an occasional plain line elsewhere.
class ProgressMeter {
public:
  void update(const Progress &Now);
  /// Takes the line off the terminal.
  void finish() const;

private:
  using Clock = std::chrono::steady_clock;
  /// A short run says nothing.
  Clock::time_point QuietUntil = Clock::now() + std::chrono::seconds(2);
  bool LineIsOpen = false;
  std::string Shown;
};

} // namespace culint

#endif
