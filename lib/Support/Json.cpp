#include "Support/Json.h"

#include "Support/Error.h"
#include "Support/Limits.h"

namespace culint {

Error checkJsonNesting(StringRef Text) {
  int64_t Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    At += C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > limits::JsonNesting)
      return makeError("it nests too deeply");
  }
  return Error::success();
}

} // namespace culint
