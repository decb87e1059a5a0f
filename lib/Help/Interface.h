// A program's command line as plain data, from which its manual page and its
// completions are made.

#ifndef CULINT_HELP_INTERFACE_H
#define CULINT_HELP_INTERFACE_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint::help {

struct Entry {
  std::string Name;
  std::string Text;
};

struct Option {
  /// With its dashes.
  std::string Name;
  /// What stands for the value, if it takes one. It says how to complete it: a
  /// key of Interface::Choices, FILE, PATH, PROGRAM, a name that ends in DIR,
  /// or those combined as in `RULE,...` and `FORMAT=FILE`.
  std::string Value;
  std::string Help;
};

struct OptionGroup {
  std::string Title;
  std::vector<Option> Options;
};

struct Command {
  /// Empty in a program that has no others.
  std::string Name;
  /// As Option::Value, with `...` after it if there may be several.
  std::string Operand;
  std::string Summary;
  std::vector<OptionGroup> Groups;
};

struct Section {
  std::string Title;
  /// Paragraphs, with an empty line between them.
  std::string Text;
  std::vector<Entry> Entries;
};

struct Interface {
  std::string Program;
  std::string Summary;
  std::string Description;
  std::vector<Command> Commands;
  StringMap<std::vector<Entry>> Choices;
  /// What the manual page has after the options.
  std::vector<Section> Sections;
};

/// In roff, for section 1.
void writeManualPage(raw_ostream &OS, const Interface &I);

/// Completes the last of \p Words, which follow the program's name. Each line
/// is a whole word, a tab and its description. Paths are left to the shell, by
/// the one line `:files` or `:folders`, a tab, and the part of the word that
/// comes before the path.
void writeCompletions(raw_ostream &OS, const Interface &I,
                      ArrayRef<const char *> Words);

/// Answers `--complete WORD...`, which the shells' scripts ask, and
/// `--manual-page`, which the build asks. False for any other \p Arguments.
bool answerQuery(raw_ostream &OS, ArrayRef<const char *> Arguments,
                 function_ref<Interface()> Describe);

} // namespace culint::help

#endif
