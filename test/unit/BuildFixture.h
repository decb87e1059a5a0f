// A scratch project with a toolkit of its own, for the tests of lib/Build.

#ifndef CULINT_TEST_UNIT_BUILDFIXTURE_H
#define CULINT_TEST_UNIT_BUILDFIXTURE_H

#include "Build/Load.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <gmock/gmock.h>

namespace culint {

class BuildFixture : public testing::Test {
protected:
  using Strings = std::vector<std::string>;

  void SetUp() override {
    SmallString<128> Made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("culint", Made));
    Root = resolvePath("/", Made);
    ASSERT_FALSE(llvm::sys::fs::set_current_path(Root));
    addToolkit("sdk", 13000);
    Input.CudaPath = "sdk";
  }

  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::set_current_path(Before));
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Root));
  }

  void write(const Twine &Path, const Twine &Text = "") const {
    std::string Full = resolvePath(Root, Path);
    ASSERT_FALSE(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Full)));
    llvm::cantFail(writeFile(Full, [&](raw_ostream &OS) { OS << Text; }));
  }

  void addToolkit(const Twine &Folder, unsigned Version) const {
    write(Folder + "/include/cuda_runtime_api.h",
          "#define CUDART_VERSION  " + Twine(Version) + "\n");
  }

  /// Loads Input into P, and returns the error, if any.
  std::string tryLoad() {
    Expected<Project> Loaded = loadProject(Input);
    P = Loaded ? std::move(*Loaded) : Project();
    return Loaded ? "" : toString(Loaded.takeError());
  }

  std::string tryScript(StringRef Script) {
    write("commands", Script);
    Input.CommandsFile = "commands";
    return tryLoad();
  }

  /// The one unit that \p Script compiles.
  Unit unit(StringRef Script) {
    EXPECT_EQ(tryScript(Script), "");
    EXPECT_EQ(P.Units.size(), 1U) << Script.str();
    return P.Units.empty() ? Unit() : P.Units.front();
  }

  /// \p Text with its paths relative to the project.
  std::string relative(std::string Text) const {
    for (size_t At = 0; (At = Text.find(Root + "/")) != std::string::npos;)
      Text.erase(At, Root.size() + 1);
    return Text;
  }

  /// Without those that lead to this machine's standard library.
  std::string flags(const Unit &U) const {
    ArrayRef<std::string> Own = ArrayRef(U.Flags).drop_while([](StringRef F) {
      return F.contains("/gcc/") || F.ends_with("/sysroot");
    });
    return relative(llvm::join(Own, "|"));
  }

  /// Each target of P as `kind output: inputs`; `!` marks a whole archive.
  Strings targets() const {
    constexpr const char *Kinds[] = {"exe",   "shared",  "archive",
                                     "dlink", "partial", "unlinked"};
    Strings Lines;
    for (const Target &T : P.Targets) {
      std::string Line = Kinds[static_cast<int>(T.Kind)];
      Line += (T.Output.empty() ? "" : " ") + T.Output + ":";
      for (const LinkInput &In : T.Inputs)
        Line += (In.WholeArchive ? " !" : " ") +
                (In.K == LinkInput::Kind::Unit ? P.Units[In.Id].Source
                                               : P.Targets[In.Id].Output);
      Lines.push_back(relative(Line));
    }
    return Lines;
  }

  Strings targets(StringRef Script) {
    EXPECT_EQ(tryScript(Script), "");
    return targets();
  }

  std::string Before = currentDirectory();
  std::string Root;
  BuildInput Input;
  Project P;
};

} // namespace culint

#endif
