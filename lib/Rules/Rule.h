#ifndef CULINT_RULES_RULE_H
#define CULINT_RULES_RULE_H

#include "Rules/Finding.h"

#include <memory>

namespace culint {

class Check;
struct CheckContext;

/// The one description of a rule that help, documentation and every report
/// format are fed from.
struct Rule {
  StringLiteral Id;
  Level Severity;
  /// What it finds, as one sentence without a full stop.
  StringLiteral Summary;
  /// Every value that its findings' Pattern can have.
  ArrayRef<StringLiteral> Patterns;
  std::unique_ptr<Check> (*Create)(const CheckContext &);
  bool OnByDefault = true;
  /// Its findings depend on which files are compiled how, and linked together.
  bool IsOfLink = false;
  /// A second check, which follows no values and so sees the whole build.
  std::unique_ptr<Check> (*CreateForBuild)(const CheckContext &) = nullptr;
  /// It is on by default, but finds more if it is enabled by name.
  bool HasOptInPart = false;
};

ArrayRef<const Rule *> allRules();

/// The rule called \p Id, or an error that suggests the nearest name.
Expected<const Rule *> findRule(StringRef Id);

} // namespace culint

#endif
