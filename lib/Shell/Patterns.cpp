#include "Shell/Patterns.h"

#include "Support/Files.h"

#include <glob.h>

namespace culint {

std::string resolvePattern(StringRef Directory, StringRef Pattern) {
  std::string Full = resolvePath(Directory, Pattern), Result;
  size_t Folders = Full.rfind('/', Full.find('*'));
  for (auto [At, C] : llvm::enumerate(Full)) {
    if (At < Folders && StringRef("[?\\").contains(C))
      Result += '\\';
    Result += C;
  }
  return Result;
}

std::vector<std::string> filesMatching(const std::string &Pattern) {
  glob_t Matches{};
  glob(Pattern.c_str(), 0, nullptr, &Matches);
  std::vector<std::string> Files(Matches.gl_pathv,
                                 Matches.gl_pathv + Matches.gl_pathc);
  globfree(&Matches);
  return Files;
}

} // namespace culint
