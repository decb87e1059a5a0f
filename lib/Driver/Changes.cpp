#include "Driver/Changes.h"

#include "Driver/Git.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace culint {

Expected<Changes> Changes::since(StringRef Top, StringRef Revision,
                                 std::vector<std::string> &Notes) {
  if (!llvm::sys::fs::exists(Top + "/.git"))
    return makeError("there are no changes since '" + Revision +
                     "' to go by: the project is not in a git repository");
  std::string Commit, Fork;
  if (Error E = runGit(Top,
                       {"rev-parse", "--verify", "--quiet", "--end-of-options",
                        (Revision + "^{commit}").str()},
                       /*WorstStatus=*/1)
                    .moveInto(Commit))
    return E;
  Commit = StringRef(Commit).trim().str();
  if (Commit.empty() || !llvm::all_of(Commit, llvm::isHexDigit))
    return makeError("'" + Revision + "' is not a commit in '" + Top +
                     "'; a shallow clone may have to fetch it first");
  if (Error E = runGit(Top, {"merge-base", Commit, "HEAD"}, /*WorstStatus=*/1)
                    .moveInto(Fork))
    return E;
  if (!Fork.empty())
    return fromCommit(Top, StringRef(Fork).trim());
  Notes.push_back("this clone has no commit that HEAD and '" + Revision.str() +
                  "' share, so every line that differs counts as changed");
  return fromCommit(Top, Commit);
}

Expected<Changes> Changes::fromCommit(StringRef Top, StringRef Commit) {
  Expected<std::string> Tree = runGit(Top, {"ls-tree", "-r", "-z", Commit});
  if (!Tree)
    return Tree.takeError();
  Changes Result;
  Result.Top = Top;
  for (StringRef Entry : llvm::split(*Tree, '\0')) {
    auto [Details, Path] = Entry.split('\t');
    auto [Type, Id] = Details.split(' ').second.split(' ');
    (Type == "commit" ? Result.Submodules : Result.Blobs)[Path] = Id;
  }
  // Without these, a renamed file is merely all new.
  std::string Renames =
      llvm::expectedToOptional(
          runGit(Top,
                 {"diff-index", "--cached", "--find-renames", "--diff-filter=R",
                  "--name-status", "-z", "--no-ext-diff", "--no-textconv",
                  "--ignore-submodules", Commit, "--"}))
          .value_or("");
  SmallVector<StringRef> Fields;
  StringRef(Renames).split(Fields, '\0');
  for (size_t At = 0; At + 2 < Fields.size(); At += 3)
    Result.Blobs[Fields[At + 2]] = Result.Blobs.lookup(Fields[At + 1]);
  return Result;
}

/// On copies, outside any repository, and with all lines ended alike.
static Expected<std::string> compare(ArrayRef<StringRef> Old,
                                     ArrayRef<StringRef> New) {
  ScratchFile Before, After;
  for (auto Side : {std::pair(&Before, Old), std::pair(&After, New)})
    if (Error E = writeFile(Side.first->Path, [&](raw_ostream &OS) {
          for (StringRef Line : Side.second)
            OS << Line << '\n';
        }))
      return E;
  std::string Here = currentDirectory();
  return runGit("",
                {"diff", "--no-index", "--no-ext-diff", "--no-textconv",
                 "--no-color", "--text", "--unified=0",
                 "--inter-hunk-context=0", "--", resolvePath(Here, Before.Path),
                 resolvePath(Here, After.Path)},
                /*WorstStatus=*/1);
}

Expected<Changes::Ranges> Changes::changedIn(Name File, Sources &Files) {
  if (!isUnder(File.str(), Top))
    return Ranges();
  StringRef Path = relativePath(File.str(), Top);
  for (const auto &[Folder, Commit] : Submodules) {
    if (!isUnder(Path, Folder))
      continue;
    auto [It, IsNew] = Inner.try_emplace(Folder.str());
    // A shallow submodule lacks its old commit, and is then all new.
    if (IsNew)
      if (auto Read = llvm::expectedToOptional(
              fromCommit((Top + "/" + Folder).str(), Commit)))
        It->second = std::move(*Read);
    if (It->second.Top.empty())
      return Ranges{{0, UINT32_MAX}};
    return It->second.changedIn(File, Files);
  }

  std::string Text;
  if (!Blobs.contains(Path)) {
    // What git ignores, such as a generated file, is no part of a change.
    bool IsIgnored =
        !llvm::expectedToOptional(
             runGit(Top, {"check-ignore", "--", ("./" + Path).str()}))
             .value_or("")
             .empty();
    return IsIgnored ? Ranges() : Ranges{{0, UINT32_MAX}};
  }
  if (Error E = runGit(Top, {"cat-file", "blob", Blobs[Path]}).moveInto(Text))
    return E;
  std::vector<StringRef> Old = splitLines(withoutByteOrderMark(Text));
  if (Old == Files[File].Lines)
    return Ranges();
  Expected<std::string> Diff = compare(Old, Files[File].Lines);
  if (!Diff)
    return Diff.takeError();
  Ranges Result;
  for (StringRef Line : llvm::split(*Diff, '\n')) {
    if (!Line.starts_with("@@"))
      continue;
    // @@ -7,2 +7,3 @@
    Line = Line.split('+').second;
    uint32_t First = 0, Count = 1;
    if (!Line.consumeInteger(10, First) && Line.consume_front(","))
      Line.consumeInteger(10, Count);
    Result.emplace_back(First, Count == 0 ? First + 1 : First + Count - 1);
  }
  return Result;
}

Expected<bool> Changes::touch(Location Where, Sources &Files) {
  if (!Where.File)
    return false;
  if (!Known.contains(Where.File))
    if (Error E = changedIn(Where.File, Files).moveInto(Known[Where.File]))
      return E;
  return llvm::any_of(Known[Where.File], [&](auto Range) {
    return !Where || (Range.first <= Where.Line && Where.Line <= Range.second);
  });
}

} // namespace culint
