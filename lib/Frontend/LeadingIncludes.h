#ifndef CULINT_FRONTEND_LEADINGINCLUDES_H
#define CULINT_FRONTEND_LEADINGINCLUDES_H

#include "Support/Name.h"

#include "clang/Lex/Preprocessor.h"

namespace culint {

/// Finds the headers that a unit has read to their end before anything else has
/// happened: no code, no macro but an include guard, no condition. Including
/// those first, in that order, changes nothing.
class LeadingIncludes {
public:
  /// For each `#include`, before its file is entered or skipped.
  void onInclude(const clang::Preprocessor &PP, clang::SourceLocation Hash,
                 clang::OptionalFileEntryRef File, std::string Operand);
  void onMacro(StringRef Macro);
  void enter(const clang::Preprocessor &PP, clang::FileID File, bool IsLibrary);
  /// If the file that has ended is one of them, what to write after `#include`;
  /// that is empty if the command line includes it.
  std::optional<Name> leave(const clang::Preprocessor &PP);

private:
  struct OpenFile {
    clang::OptionalFileEntryRef Entry;
    Name Operand;
    StringRef Guard;
    /// Where its `#include` lines stop leading; zero once none does.
    size_t LeadsUntil = 0;
    bool IsLeading = false;
    bool IsLibrary = false;
  };

  /// What is being read has noticed that the file \p Depth is open.
  void tieTo(size_t Depth);

  std::vector<OpenFile> Open;
  /// Of the last `#include`.
  std::string NextOperand;
  bool NextLeads = true;
};

} // namespace culint

#endif
