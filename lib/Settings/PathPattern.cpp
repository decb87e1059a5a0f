#include "Settings/PathPattern.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <fnmatch.h>

namespace culint {

PathPattern::PathPattern(StringRef Pattern, StringRef Folder) : Base(Folder) {
  if (!Pattern.rtrim('/').contains('/'))
    Rest.emplace_back("**");
  // A first slash anchors it to the folder, unless it spells the folder out.
  else if (isUnder(Pattern, Folder))
    Pattern = relativePath(Pattern, Folder);
  for (StringRef Part : llvm::split(Pattern, '/'))
    if (Rest.empty() && Part.find_first_of("*?[\\") == StringRef::npos)
      Base = resolvePath(Base, Part);
    else if (!Part.empty())
      Rest.push_back(Part.str());
}

static bool startsWith(StringRef Path, ArrayRef<std::string> Parts) {
  if (Parts.empty() || Path.empty())
    return Parts.empty();
  auto [First, Others] = Path.split('/');
  if (Parts[0] == "**")
    return startsWith(Path, Parts.drop_front()) || startsWith(Others, Parts);
  return fnmatch(Parts[0].c_str(), First.str().c_str(), 0) == 0 &&
         startsWith(Others, Parts.drop_front());
}

bool PathPattern::matches(StringRef Path) const {
  return isUnder(Path, Base) && startsWith(relativePath(Path, Base), Rest);
}

} // namespace culint
