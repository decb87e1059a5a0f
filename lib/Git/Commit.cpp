#include "Git/Commit.h"

#include "Git/Git.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace culint {

Expected<Commit> Commit::forkPoint(StringRef Top, StringRef Revision,
                                   std::vector<std::string> &Notes) {
  if (!llvm::sys::fs::exists(Top + "/.git"))
    return makeError("there are no changes since '" + Revision +
                     "' to go by: the project is not in a git repository");
  std::string Id, Fork;
  if (Error E = runGit(Top,
                       {"rev-parse", "--verify", "--quiet", "--end-of-options",
                        (Revision + "^{commit}").str()},
                       /*WorstStatus=*/1)
                    .moveInto(Id))
    return E;
  Id = StringRef(Id).trim().str();
  if (Id.empty() || !llvm::all_of(Id, llvm::isHexDigit))
    return makeError("'" + Revision + "' is not a commit in '" + Top +
                     "'; a shallow clone may have to fetch it first");
  if (Error E = runGit(Top, {"merge-base", Id, "HEAD"}, /*WorstStatus=*/1)
                    .moveInto(Fork))
    return E;
  if (Fork.empty())
    Notes.push_back("this clone has no commit that HEAD and '" +
                    Revision.str() +
                    "' share, so every line that differs counts as changed");
  Commit Result;
  if (Error E = Result.addRepository(
          Top.str(), Fork.empty() ? Id : StringRef(Fork).trim()))
    return E;
  return Result;
}

Error Commit::addRepository(const std::string &Top, StringRef Id) {
  unsigned Owner = Repositories.size();
  Repositories.push_back(Top);
  Expected<std::string> Tree = runGit(Top, {"ls-tree", "-r", "-z", Id});
  if (!Tree)
    return Tree.takeError();
  for (StringRef Entry : llvm::split(*Tree, '\0')) {
    auto [Details, Relative] = Entry.split('\t');
    auto [Type, Object] = Details.split(' ').second.split(' ');
    std::string Path = Top + "/" + Relative.str();
    if (Type == "blob")
      Blobs[Path] = {Object.str(), Owner, Details.starts_with("120000")};
    // A shallow submodule lacks its old commit, and is then all new.
    else if (Type == "commit" && llvm::sys::fs::exists(Path + "/.git"))
      llvm::consumeError(addRepository(Path, Object));
  }
  // Without these, a renamed file is merely all new.
  std::string Renames =
      llvm::expectedToOptional(
          runGit(Top,
                 {"diff-index", "--cached", "--find-renames", "--diff-filter=R",
                  "--name-status", "-z", "--no-ext-diff", "--no-textconv",
                  "--ignore-submodules", Id, "--"}))
          .value_or("");
  SmallVector<StringRef> Fields;
  StringRef(Renames).split(Fields, '\0');
  for (size_t At = 0; At + 2 < Fields.size(); At += 3)
    FormerPaths[Top + "/" + Fields[At + 2].str()] =
        Top + "/" + Fields[At + 1].str();
  return Error::success();
}

StringRef Commit::repositoryOf(StringRef Path) const {
  for (StringRef Top : llvm::reverse(Repositories))
    if (isUnder(Path, Top))
      return Top;
  return "";
}

StringRef Commit::formerPathOf(StringRef Path) const {
  if (auto Renamed = FormerPaths.find(Path); Renamed != FormerPaths.end())
    Path = Renamed->second;
  auto It = Blobs.find(Path);
  return It == Blobs.end() ? "" : It->first();
}

bool Commit::isNew(StringRef Path) const {
  StringRef Top = repositoryOf(Path);
  return !Top.empty() && formerPathOf(Path).empty() &&
         llvm::expectedToOptional(
             runGit(Top, {"check-ignore", "--",
                          ("./" + relativePath(Path, Top)).str()}))
             .value_or("")
             .empty();
}

Expected<std::vector<std::string>> Commit::listAdded() const {
  std::vector<std::string> Added;
  for (const std::string &Top : Repositories) {
    // This reads the names of files, and none of their contents.
    Expected<std::string> Names = runGit(
        Top, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
    if (!Names)
      return Names.takeError();
    for (StringRef Each : llvm::split(*Names, '\0'))
      if (std::string Path = Top + "/" + Each.str();
          !Blobs.contains(Path) && llvm::sys::fs::is_regular_file(Path))
        Added.push_back(std::move(Path));
  }
  return Added;
}

Expected<std::string> Commit::read(StringRef Path) const {
  const Blob &Stored = Blobs.at(Path);
  return runGit(Repositories[Stored.Owner], {"cat-file", "blob", Stored.Id});
}

Expected<StringMap<std::string>>
Commit::readAll(ArrayRef<StringRef> Paths) const {
  StringMap<std::string> Texts;
  for (auto [Owner, Top] : llvm::enumerate(Repositories)) {
    std::string Ids;
    std::vector<StringRef> Own;
    for (StringRef Path : Paths)
      if (const Blob &Stored = Blobs.at(Path); Stored.Owner == Owner) {
        Ids += Stored.Id + "\n";
        Own.push_back(Path);
      }
    if (Own.empty())
      continue;
    Expected<std::string> Printed =
        runGit(Top, {"cat-file", "--batch"}, /*WorstStatus=*/0, Ids);
    if (!Printed)
      return Printed.takeError();
    StringRef Rest = *Printed;
    // Each is "ID blob SIZE" and the bytes, or else "ID missing".
    for (StringRef Path : Own) {
      StringRef Head;
      std::tie(Head, Rest) = Rest.split('\n');
      if (size_t Size = 0;
          llvm::to_integer(Head.rsplit(' ').second, Size, 10)) {
        Texts[Path] = Rest.take_front(Size).str();
        Rest = Rest.substr(Size + 1);
      }
    }
  }
  return Texts;
}

} // namespace culint
