#include "Reproduce/SourceSet.h"

#include "Probe/Reproducer.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Relocation.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace culint {

namespace fs = llvm::sys::fs;

std::optional<std::pair<StringRef, StringRef>> splitPathFlag(StringRef Flag) {
  for (StringRef Option :
       {"-I", "-isystem", "-iquote", "-idirafter", "-include"})
    if (Flag.starts_with(Option))
      return std::pair(Option, Flag.drop_front(Option.size()));
  return std::nullopt;
}

static bool isOfSystem(StringRef Folder) {
  // CCCL's folder lies in the toolkit's.
  return isUnder(Folder, "/usr/include") ||
         fs::exists(Folder + "/cuda_runtime_api.h") ||
         fs::exists(Folder + "/../cuda_runtime_api.h");
}

static bool hasTorch(StringRef Folder) {
  return fs::exists(Folder + "/torch/extension.h") ||
         fs::exists(Folder + "/torch/all.h");
}

/// Each name in an `#include`, whatever condition that is under, since nvcc may
/// take other branches than culint does.
static std::vector<std::pair<StringRef, bool>> includesIn(StringRef Text) {
  std::vector<std::pair<StringRef, bool>> All;
  for (StringRef Line : splitLines(withoutByteOrderMark(Text))) {
    bool IsDirective = Line.ltrim().starts_with("#");
    Line = Line.ltrim(" \t#");
    if (!IsDirective || !Line.consume_front("include"))
      continue;
    Line.consume_front("_next");
    Line = Line.ltrim();
    if (bool IsQuoted = Line.consume_front("\"");
        IsQuoted || Line.consume_front("<"))
      All.emplace_back(Line.split(IsQuoted ? '"' : '>').first, IsQuoted);
  }
  return All;
}

Expected<SourceSet> SourceSet::gather(ArrayRef<const Unit *> Units,
                                      StringRef Root) {
  SourceSet All;
  All.Top = Root;
  for (const Unit *U : Units)
    All.Top =
        commonFolder(All.Top, llvm::sys::path::parent_path(U->Source)).str();
  for (const Unit *U : Units) {
    std::vector<std::string> SearchPath, First = {U->Source};
    bool IsExtension = llvm::any_of(U->Flags, [](StringRef Flag) {
      auto Own = splitPathFlag(Flag);
      return Own && hasTorch(Own->second);
    });
    for (StringRef Flag : U->Flags) {
      auto Own = splitPathFlag(Flag);
      if (!Own || isOfSystem(Own->second))
        continue;
      if (IsExtension &&
          (hasTorch(Own->second) || fs::exists(Own->second + "/Python.h"))) {
        All.OfTorch.emplace_back(Own->second);
        continue;
      }
      bool IsFile = Own->first == "-include";
      (IsFile ? First : SearchPath).push_back(Own->second.str());
      if (!All.placeOf(Own->second))
        All.External.emplace_back(
            IsFile ? llvm::sys::path::parent_path(Own->second) : Own->second);
    }
    All.Seen.clear();
    for (const std::string &Each : First)
      if (Error E =
              fs::exists(Each) ? All.add(Each, SearchPath) : Error::success())
        return E;
  }
  return All;
}

std::optional<std::string> SourceSet::placeOf(StringRef Path) const {
  auto Below = [&](const Twine &Place, StringRef Folder) {
    return StringRef(
               (Place + (Path == Folder ? "" : relativePath(Path, Folder)))
                   .str())
        .rtrim('/')
        .str();
  };
  if (isUnder(Path, Top))
    return Below(probe::ProjectFolder, Top);
  for (auto [Index, Folder] : llvm::enumerate(External))
    if (isUnder(Path, Folder))
      return Below("external/" + Twine(Index + 1) + "/", Folder);
  return std::nullopt;
}

bool SourceSet::uses(StringRef Folder) const {
  std::optional<std::string> Place = placeOf(Folder);
  auto First = Place ? Files.lower_bound(*Place + "/") : Files.end();
  return First != Files.end() && isUnder(First->first, *Place);
}

Error SourceSet::add(const std::string &Path,
                     ArrayRef<std::string> SearchPath) {
  if (!Seen.insert(Path).second)
    return Error::success();
  std::optional<std::string> Place = placeOf(Path);
  if (!Place)
    return makeError(
        "it needs '" + displayPath(Path) +
        "', which is neither in the project nor in an include folder");
  std::string &Text = Files[*Place];
  if (Error E = probe::readBytes(Path, Text))
    return E;
  for (auto [Wanted, IsQuoted] : includesIn(Text)) {
    NeedsTorch |= llvm::any_of(OfTorch, [Own = Wanted](StringRef Folder) {
      return fs::exists(Folder + "/" + Own);
    });
    SmallVector<StringRef> Folders(SearchPath.begin(), SearchPath.end());
    if (IsQuoted)
      Folders.insert(Folders.begin(), llvm::sys::path::parent_path(Path));
    // A link keeps its own name, since that is what the copy has to answer to.
    for (StringRef Folder : Folders) {
      SmallString<256> Own = Wanted;
      llvm::sys::path::make_absolute(Folder, Own);
      llvm::sys::path::remove_dots(Own, /*remove_dot_dot=*/true);
      if (!fs::is_regular_file(Own))
        continue;
      if (Error E = add(Own.str().str(), SearchPath))
        return E;
      break;
    }
  }
  return Error::success();
}

} // namespace culint
