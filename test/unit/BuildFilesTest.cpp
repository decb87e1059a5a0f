#include "BuildFixture.h"

namespace culint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using BuildFiles = BuildFixture;

TEST_F(BuildFiles, NinjaScopesEscapesAndResponseFiles) {
  write("build/rules.ninja", R"(
rule cu
  command = ${tool} $flags $
     -c $in -o $out
rule link
  command = : && c++ @$out.rsp -o $out && :
  rspfile = $out.rsp
  rspfile_content = $in_newline
)");
  write("build/sub.ninja", "flags = -DSUB\nbuild b.o: cu ../b.cu\n");
  write("build/build.ninja", R"(
tool = nvcc
flags = -DTOP
include rules.ninja
subninja sub.ninja
build app | app.map: link a$ 1.o b.o c.o | other.o || order.o
  OBJECT_DIR = CMakeFiles/program.dir
# The link may come before what it links.
build a$ 1.o: cu ../a$:1.cu
  flags = $flags '-DV=$$x'
build c.o: cu ../c.cu
build all: phony app
)");
  ASSERT_EQ(tryLoad(), "");
  EXPECT_THAT(targets(), ElementsAre("exe build/app: a:1.cu b.cu c.cu"));
  ASSERT_EQ(P.Units.size(), 3U);
  EXPECT_EQ(flags(P.Units[0]), "-DSUB");
  EXPECT_EQ(flags(P.Units[1]), "-DTOP|-DV=$x");
  EXPECT_EQ(flags(P.Units[2]), "-DTOP");
  EXPECT_EQ(P.Targets[0].CMakeTarget, "program");
}

TEST_F(BuildFiles, NinjaRulesAreScopedAndReadLast) {
  write("sub.ninja",
        "rule cu\n  command = nvcc -DSUB -c $in\nbuild b.o: cu b.cu\n");
  write("build.ninja",
        "rule cu\n  command = nvcc $flags -c $in\n"
        "subninja sub.ninja\nbuild a.o: cu a.cu\nflags = -DLATE\n");
  ASSERT_EQ(tryLoad(), "");
  ASSERT_EQ(P.Units.size(), 2U);
  EXPECT_EQ(flags(P.Units[0]), "-DSUB");
  EXPECT_EQ(flags(P.Units[1]), "-DLATE");
}

TEST_F(BuildFiles, ADatabasesCommandIsNoScript) {
  write("compile_commands.json", R"([{"directory": ".", "file": "a.cu",
    "command": "nvcc -DF(x)=$x; -DLIST=a|b #c -c a.cu"}])");
  ASSERT_EQ(tryLoad(), "");
  EXPECT_EQ(flags(P.Units.at(0)), "-DF(x)=$x;|-DLIST=a|b");
}

TEST_F(BuildFiles, EveryEntryOfADatabaseIsReadOrNamed) {
  write("wrap.sh", "nvcc -DA -c \"$1\"\n");
  write("compile_commands.json", R"([
    {"directory": ".", "file": "a.cu", "arguments": ["./wrap.sh", "a.cu"]},
    {"directory": ".", "file": "b.cu", "command": "python3 compile.py b"}])");
  ASSERT_EQ(tryLoad(), "");
  EXPECT_EQ(flags(P.Units.at(0)), "-DA");
  EXPECT_EQ(relative(P.Unread.at(0).Source), "b.cu");
}

TEST_F(BuildFiles, ANinjaFileThatIncludesItself) {
  write("build.ninja", "include build.ninja\n");
  EXPECT_THAT(tryLoad(), HasSubstr("build.ninja' includes itself"));
}

TEST_F(BuildFiles, ADatabaseInBothForms) {
  write("compile_commands.json", "\xEF\xBB\xBF"
                                 R"([
    {"directory": ".", "file": "d/a.cu", "newer": 1,
     "command": "cd d && nvcc -DA=\\\"x\\\" -c a.cu -o CMakeFiles/t.dir/a.o"},
    {"directory": "e", "file": "b.cu", "arguments": ["nvcc", "-DB=$y z", "b.cu"]}
  ])");
  ASSERT_EQ(tryLoad(), "");
  EXPECT_THAT(targets(), ElementsAre("unlinked: d/a.cu e/b.cu"));
  ASSERT_EQ(P.Units.size(), 2U);
  EXPECT_EQ(flags(P.Units[0]), "-DA=\"x\"");
  EXPECT_EQ(P.Units[0].CMakeTarget, "t");
  EXPECT_EQ(flags(P.Units[1]), "-DB=$y z");
}

TEST_F(BuildFiles, ALinkToADatabaseLeadsToItsBuild) {
  write("out/compile_commands.json", "[]");
  write("out/build.ninja", "rule r\n  command = nvcc a.cu\nbuild a.out: r\n");
  ASSERT_FALSE(llvm::sys::fs::create_link("out/compile_commands.json",
                                          "compile_commands.json"));
  ASSERT_EQ(tryLoad(), "");
  EXPECT_THAT(targets(), ElementsAre("exe out/a.out: out/a.cu"));
}

TEST_F(BuildFiles, FindCudaScripts) {
  write("a.cmake", R"script(
set(source_file "a (1).cu") # path
set(generated_file_internal "gen/./a.o") # path
set(CUDA_NVCC_EXECUTABLE "nvcc") # path
set(CUDA_NVCC_FLAGS -arch=sm_80;-DA ;; -DB) # list
set(CUDA_NVCC_FLAGS_RELEASE -DC ; )
set(CUDA_NVCC_FLAGS_DEBUG -G ; )
set(CUDA_NVCC_INCLUDE_DIRS [==[i;j k]==]) # list (in lua quotes)
set(CUDA_NVCC_COMPILE_DEFINITIONS [==[D="x"]==]) # list
set(format_flag "-dc") # string
set(cuda_language_flag ) # list
set(CMAKE_HOST_FLAGS_RELEASE -O3 -DE)
)script");
  Unit U = unit("cmake -D build_configuration:STRING=Release -P a.cmake\n"
                "cmake -P clean.cmake\nc++ gen/a.o");
  EXPECT_EQ(flags(U), "-DD=\"x\"|-DE|-DA|-DB|-DC|-DNVCC|-Ii|-Ij k");
  EXPECT_TRUE(U.Relocatable && !U.DeviceDebug);
  EXPECT_THAT(targets(), ElementsAre("exe a.out: a (1).cu"));
}

TEST_F(BuildFiles, FilesShareTheirFlags) {
  Input.Files = {"a.cu", "b.cuh", "c.cpp"};
  Input.Flags = {"-DA", "-rdc=true"};
  for (const std::string &File : Input.Files)
    write(File);
  ASSERT_EQ(tryLoad(), "");
  EXPECT_THAT(targets(), ElementsAre("unlinked: a.cu b.cuh c.cpp"));
  for (const Unit &U : P.Units) {
    EXPECT_EQ(flags(U), "-DA");
    EXPECT_EQ(U.Relocatable, relative(U.Source) != "c.cpp");
  }
}

} // namespace
} // namespace culint
