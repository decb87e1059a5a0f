// The input is the text of an `asm` statement.

#include "Ptx/Paths.h"
#include "Ptx/Tokens.h"

using namespace culint;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Text(Data, Size);
  const StringRef Labels[] = {"out", "", "in"};
  for (bool IsBasic : {false, true}) {
    const char *Reached = Text.begin();
    for (const ptx::Token &T : ptx::tokenise(Text, Labels, IsBasic).Tokens) {
      if (T.Text.empty() || T.Text.begin() < Reached ||
          T.Text.end() > Text.end())
        llvm::report_fatal_error("a token is not the next piece of the text");
      Reached = T.Text.end();
    }
    ptx::Code Parsed = ptx::parse(Text, Labels, IsBasic);
    ptx::findCarryIn(Parsed);
    for (unsigned Operand : {0, 1}) {
      ptx::findReadBeforeWrite(Parsed, Operand);
      ptx::findSkippedWrite(Parsed, Operand);
    }
  }
  return 0;
}
