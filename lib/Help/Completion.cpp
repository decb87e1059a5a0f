#include "Help/Interface.h"

namespace culint::help {
namespace {

const Option *findOption(const Command &C, StringRef Name) {
  for (const OptionGroup &Group : C.Groups)
    for (const Option &O : Group.Options)
      if (O.Name == Name)
        return &O;
  return nullptr;
}

struct Completer {
  raw_ostream &OS;
  const Interface &I;
  /// The word under the cursor.
  StringRef Word;

  /// Offers \p Text in place of \p Typed, which is the end of the word.
  void offer(StringRef Typed, const std::string &Text, StringRef Help) const {
    if (StringRef(Text).starts_with(Typed))
      OS << Word.drop_back(Typed.size()) << Text << '\t' << Help << '\n';
  }

  void offerChoices(StringRef Value, StringRef Typed, const char *After) const {
    for (const Entry &Choice : I.Choices.lookup(Value))
      offer(Typed, Choice.Name + After, Choice.Text);
  }

  void offerValue(StringRef Value, StringRef Typed) const {
    if (Value.consume_back(",...") && Typed.contains(','))
      Typed = Typed.rsplit(',').second;
    if (auto [Key, Rest] = Value.split('='); !Rest.empty()) {
      if (!Typed.contains('='))
        return offerChoices(Key, Typed, "=");
      Value = Rest;
      Typed = Typed.split('=').second;
    }
    if (Value.ends_with("DIR"))
      OS << ":folders\t" << Word.drop_back(Typed.size()) << '\n';
    else if (Value == "FILE" || Value == "PATH" || Value == "PROGRAM")
      OS << ":files\t" << Word.drop_back(Typed.size()) << '\n';
    else
      offerChoices(Value, Typed, "");
  }

  void offerArgument(const Command &C, ArrayRef<const char *> Before) const {
    // The rest is nvcc's.
    if (llvm::is_contained(Before, StringRef("--")))
      return offerValue("FILE", Word);
    const Option *Last =
        Before.empty() ? nullptr : findOption(C, Before.back());
    if (Last && !Last->Value.empty())
      return offerValue(Last->Value, Word);
    if (!Word.starts_with("-")) {
      StringRef Operand = C.Operand;
      if (Operand.consume_back("...") || Before.empty())
        offerValue(Operand, Word);
    } else if (!Word.contains('=')) {
      for (const OptionGroup &Group : C.Groups)
        for (const Option &O : Group.Options)
          offer(Word, O.Name, O.Help);
    } else if (const Option *O = findOption(C, Word.split('=').first)) {
      offerValue(O->Value, Word.split('=').second);
    }
  }
};

} // namespace

void writeCompletions(raw_ostream &OS, const Interface &I,
                      ArrayRef<const char *> Words) {
  Completer Complete{OS, I, Words.empty() ? "" : Words.consume_back()};
  for (const Command &C : I.Commands) {
    if (C.Name.empty())
      Complete.offerArgument(C, Words);
    else if (Words.empty())
      Complete.offer(Complete.Word, C.Name, C.Summary);
    else if (C.Name == Words.front())
      Complete.offerArgument(C, Words.drop_front());
  }
}

} // namespace culint::help
