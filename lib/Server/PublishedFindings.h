// The findings on show. They come from two checks: that of the whole project,
// which is the truth but may be slow, and that of the edited unit alone.

#ifndef CULINT_SERVER_PUBLISHEDFINDINGS_H
#define CULINT_SERVER_PUBLISHEDFINDINGS_H

#include "Driver/Driver.h"
#include "Server/Text.h"

namespace culint::server {

/// Whether the two are one fault, however they tell of it.
bool isSameFault(const Finding &A, const Finding &B);

class PublishedFindings {
public:
  /// Replaces the findings of \p Rules, or all if that is empty.
  void takeWhole(CheckResult Whole, ArrayRef<const Rule *> Rules = {});

  /// A unit alone shows less than the project does, and sometimes more. So only
  /// what has changed since its last draft is taken, and nothing comes and goes
  /// between the two checks.
  void takeDraft(StringRef Source, std::vector<Finding> Draft, bool IsEdited);
  void removeDraft(StringRef Source) { Drafts.erase(Source); }

  void move(const Shift &Change);
  /// For a file whose old text is not known.
  void dropFixesOf(StringRef File);

  std::vector<Finding> Shown;
  std::vector<IncompleteUnit> Incomplete;
  std::vector<Note> StaleNolints;
  Level StaleLevel = Level::Warning;

private:
  StringMap<std::vector<Finding>> Drafts;
  bool HasWhole = false;
};

} // namespace culint::server

#endif
