#include "Support/Shutdown.h"
#include "Support/TemporaryFolder.h"
#include "Workers/ResourceBudget.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fstream>
#include <gmock/gmock.h>

namespace culint {
namespace {

namespace fs = llvm::sys::fs;
using testing::ExitedWithCode;

/// The process that dies keeps its temporary folders in one of the test's.
class ShutdownDeathTest : public testing::Test {
protected:
  void makeFolderAnd(function_ref<void()> Die) const {
    setenv("TMPDIR", Outer->path().c_str(), /*replace=*/1);
    prepareForShutdown();
    auto Inner = llvm::cantFail(TemporaryFolder::create());
    if (!fs::create_directory(Inner->path() + "/below") &&
        std::ofstream(Inner->path() + "/below/file"))
      Die();
  }

  void TearDown() override {
    std::error_code Failed;
    EXPECT_TRUE(fs::directory_iterator(Outer->path(), Failed) ==
                fs::directory_iterator());
    EXPECT_FALSE(Failed);
  }

  std::unique_ptr<TemporaryFolder> Outer =
      llvm::cantFail(TemporaryFolder::create());
};

TEST_F(ShutdownDeathTest, ASignalRemovesOnlyTheProcessesOwnFolders) {
  EXPECT_EXIT(makeFolderAnd([] { std::raise(SIGTERM); }),
              testing::KilledBySignal(SIGTERM), "");
}

TEST_F(ShutdownDeathTest, WorkEndsWithItsBudget) {
  EXPECT_EXIT(makeFolderAnd([] {
                ResourceBudget Limit("spinning", std::chrono::seconds(0), 1024);
                while (std::clock() < 60 * CLOCKS_PER_SEC)
                  ;
              }),
              ExitedWithCode(2),
              "culint: error: spinning took more than 0 seconds");
}

} // namespace
} // namespace culint
