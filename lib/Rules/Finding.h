#ifndef CULINT_RULES_FINDING_H
#define CULINT_RULES_FINDING_H

#include "Host/WitnessRecord.h"
#include "IR/Location.h"
#include "Rules/Fix.h"
#include "Rules/FixRequest.h"
#include "Rules/WitnessPicture.h"

#include <optional>
#include <string>
#include <vector>

namespace culint {

struct Rule;

enum class Level : uint8_t { Warning, Error };

/// One step from a fault's cause to its failure.
struct Note {
  Location Where;
  std::string Message;

  void fields(auto &Visit) { Visit(Where, Message); }
};

struct Finding {
  const Rule *Of = nullptr;
  Level Severity = Level::Error;
  /// The way it fails, which is also the name of the pair of probes in
  /// `runtime_probes/<rule>/`.
  std::string Pattern;
  Location Where;
  std::string Message;
  std::vector<Note> Notes;
  /// What to do. Lines after the first of each are text to type.
  std::vector<std::string> Help;
  /// Tells it from others in any checkout, wherever its line moves. The driver
  /// sets it.
  std::string Fingerprint;
  /// Findings of one rule with the same cause are reported once. It holds no
  /// meaning beyond that.
  std::string Cause;
  /// The places by which its bad value comes to Where, from the origin on.
  std::vector<Location> Route;
  /// Those with the same Cause that are at other places, or have other routes.
  /// They are not shown, but a baseline must accept each by itself: a new
  /// caller that brings a new bad value to an old place is a new fault.
  std::vector<Finding> Others;
  std::optional<Fix> AutoFix;
  /// It is dropped if any program gives one of these to Check::suppress.
  std::vector<std::string> SuppressedBy;
  /// What a rule gives, for the driver to make the AutoFix from.
  std::optional<FixRequest> RequestedFix;
  /// Only from the rules that follow values.
  std::optional<WitnessRecord> Witness;
  /// Only from the rules on where threads go in a buffer.
  std::optional<WitnessPicture> Picture;

  /// All but the rule.
  void fields(auto &Visit) {
    Visit(Severity, Pattern, Where, Message, Notes, Help, Cause, Route, Others,
          AutoFix, SuppressedBy, RequestedFix, Witness, Picture);
  }
};

} // namespace culint

#endif
