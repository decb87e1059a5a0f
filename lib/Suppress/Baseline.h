// The file of the findings that a project has accepted for now.

#ifndef CULINT_SUPPRESS_BASELINE_H
#define CULINT_SUPPRESS_BASELINE_H

#include "Suppress/BaselineV1.h"

namespace culint {

struct Baseline {
  std::vector<Identity> Causes;
  std::vector<PlaceEntry> Places;

  size_t size() const { return Causes.size() + Places.size(); }
};

Expected<Baseline> readBaseline(StringRef Path);
std::string formatBaseline(const Baseline &Accepted);

} // namespace culint

#endif
