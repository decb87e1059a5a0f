#include "Support/Relocation.h"

#include "Support/Files.h"

#include "llvm/Support/Path.h"

namespace culint {

Relocation::Relocation(StringRef SourceRoot, StringRef BuildRoot) {
  if (SourceRoot.size() > 1)
    Marks.emplace_back(SourceRoot, '\2');
  if (BuildRoot.size() > 1)
    Marks.insert(BuildRoot.size() > SourceRoot.size() ? Marks.begin()
                                                      : Marks.end(),
                 {BuildRoot.str(), '\3'});
}

std::string Relocation::portable(StringRef Text) const {
  std::string Result = Text.str();
  for (const auto &[Root, Mark] : Marks)
    for (size_t At = 0; (At = Result.find(Root, At)) != std::string::npos; ++At)
      if (size_t End = At + Root.size();
          End == Result.size() || Result[End] == '/')
        Result.replace(At, Root.size(), 1, Mark);
  return Result;
}

std::string Relocation::local(StringRef Text) const {
  std::string Result = Text.str();
  for (const auto &[Root, Mark] : Marks)
    for (size_t At = 0; (At = Result.find(Mark, At)) != std::string::npos;
         At += Root.size())
      Result.replace(At, 1, Root);
  return Result;
}

StringRef commonFolder(StringRef Folder, StringRef Other) {
  if (Folder.empty())
    return Other;
  while (Folder.size() > 1 && !isUnder(Other, Folder))
    Folder = llvm::sys::path::parent_path(Folder);
  return Folder;
}

} // namespace culint
