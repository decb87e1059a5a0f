// The input is the files of a build, with a line `#---` between them. Its first
// character says what kind of build that is, and so what the first file is.

#include "Build/Load.h"
#include "Support/Files.h"
#include "Support/Shutdown.h"
#include "Support/TemporaryFolder.h"

#include "llvm/Support/FileSystem.h"

using namespace culint;

namespace {

struct Kind {
  StringLiteral File;
  BuildInput Input;
};

void put(StringRef File, StringRef Text) {
  std::error_code Failed;
  llvm::raw_fd_ostream(File, Failed) << Text;
  llvm::cantFail(llvm::errorCodeToError(Failed));
}

void enter(StringRef Folder) {
  llvm::cantFail(
      llvm::errorCodeToError(llvm::sys::fs::set_current_path(Folder)));
}

std::unique_ptr<TemporaryFolder> makeProject() {
  auto Project = llvm::cantFail(TemporaryFolder::create());
  for (StringRef Folder : {"/sdk/include", "/make/CMakeFiles/app.dir"})
    (void)llvm::sys::fs::create_directories(Project->path() + Folder);
  auto Put = [&](StringRef File, StringRef Text) {
    put(Project->path() + File.str(), Text);
  };
  Put("/sdk/include/cuda_runtime_api.h", "#define CUDART_VERSION 13000\n");
  Put("/make/CMakeFiles/Makefile2", "");
  Put("/make/CMakeFiles/TargetDirectories.txt", "make/CMakeFiles/app.dir");
  Put("/a.cu", "");
  return Project;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const std::unique_ptr<TemporaryFolder> Project = makeProject();
  static const Kind Kinds[] = {
      {"commands", {.CommandsFile = "commands"}},
      {"database.json", {.BuildPath = "database.json"}},
      {"build.ninja", {.BuildPath = "."}},
      {"make/CMakeFiles/app.dir/build.make", {.BuildPath = "make"}}};
  if (Size == 0)
    return -1;
  Kind Chosen = Kinds[static_cast<uint8_t>(Data[0]) % std::size(Kinds)];
  Chosen.Input.CudaPath = "sdk";

  std::string Before = currentDirectory();
  enter(Project->path());
  StringRef Text, Rest(Data + 1, Size - 1);
  for (StringRef File : {StringRef(Chosen.File), {"second"}, {"third"}}) {
    std::tie(Text, Rest) = Rest.split("\n#---\n");
    put(File, Text);
  }
  llvm::consumeError(loadProject(Chosen.Input).takeError());
  enter(Before);
  return 0;
}
