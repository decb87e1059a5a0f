#include "BuildFixture.h"

#include "llvm/TargetParser/Host.h"

namespace culint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using CompileCommand = BuildFixture;

TEST_F(CompileCommand, EverySpellingOfRdc) {
  for (std::string Flag : {"-dc", "--device-c", "-c -rdc=true", "-c -rdc true",
                           "-c -dlto", "-c --relocatable-device-code true",
                           "-c --relocatable-device-code=true"})
    EXPECT_TRUE(unit("nvcc " + Flag + " a.cu").Relocatable) << Flag;
  for (std::string Flag : {"-c", "-dw", "-c -rdc=true -rdc=false"})
    EXPECT_FALSE(unit("nvcc " + Flag + " a.cu").Relocatable) << Flag;
  EXPECT_FALSE(unit("nvcc -dc a.cpp").Relocatable);
  EXPECT_TRUE(unit("nvcc -dlink a.cu").Relocatable);
  EXPECT_TRUE(unit("clang++-22 -fgpu-rdc -c a.cu").Relocatable);
  EXPECT_FALSE(unit("clang++ -fgpu-rdc -fno-gpu-rdc -c a.cu").Relocatable);
}

TEST_F(CompileCommand, EverySpellingOfAnArchitecture) {
  EXPECT_THAT(unit("nvcc -c a.cu -gencode arch=compute_90a,code=sm_90a "
                   "--generate-code=arch=compute_80,code=[compute_80,sm_80] "
                   R"(-gencode=arch=compute_100f,code=\"sm_100,sm_103\" )"
                   "-arch sm_80")
                  .Archs,
              ElementsAre(GpuArch{80}, GpuArch{90, 'a'}, GpuArch{100, 'f'}));
  EXPECT_THAT(unit("nvcc -c a.cu -arch=sm_90 -arch=sm_80").Archs,
              ElementsAre(GpuArch{80}));
  EXPECT_THAT(unit("clang++ -c a.cu --offload-arch=sm_86,sm_70").Archs,
              ElementsAre(GpuArch{70}, GpuArch{86}));
}

TEST_F(CompileCommand, GroupsOfArchitecturesAreTheToolkitsOwn) {
  auto Numbers = [&](unsigned Version, const std::string &Group) {
    addToolkit("sdk", Version);
    std::vector<unsigned> Result;
    for (GpuArch Arch : unit("nvcc -c a.cu -arch=" + Group).Archs)
      Result.push_back(Arch.Number);
    return Result;
  };
  EXPECT_THAT(Numbers(12010, "all-major"), ElementsAre(50, 60, 70, 80, 90));
  EXPECT_THAT(Numbers(12090, "all-major"),
              ElementsAre(50, 60, 70, 80, 90, 100, 120));
  EXPECT_THAT(Numbers(13000, "all-major"),
              ElementsAre(75, 80, 90, 100, 110, 120));
  EXPECT_THAT(Numbers(13000, "all"),
              ElementsAre(75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121));
  EXPECT_THAT(Numbers(12010, "native"), ElementsAre(90));
}

TEST_F(CompileCommand, NvccTakesFlagsFromItsEnvironment) {
  setenv("NVCC_APPEND_FLAGS", "-rdc=true '-DA=1 2'", /*replace=*/1);
  Unit U = unit("nvcc -c a.cu -rdc=false");
  unsetenv("NVCC_APPEND_FLAGS");
  EXPECT_TRUE(U.Relocatable);
  EXPECT_EQ(flags(U), "-DA=1 2");
}

TEST_F(CompileCommand, TheStandardLibraryIsTheHostCompilersOwn) {
  std::string Triple = llvm::sys::getProcessTriple();
  std::string Target = Triple.substr(0, Triple.find('-')) + "-conda-linux-gnu";
  std::string Versions = "env/lib/gcc/" + Target + "/";
  for (StringRef File :
       {"9.5/crtbegin.o", "9.5/include/c++/new", "11/crtbegin.o",
        "11/include/c++/new", "12/crtbegin.o"})
    write(Versions + File);
  auto First = [&](StringRef Script) {
    Strings Flags = unit(Script).Flags;
    return Flags.empty() ? "" : relative(Flags.front());
  };
  std::string Option = "--gcc-install-dir=" + Versions;
  EXPECT_EQ(First("env/bin/g++ -c a.cc"), Option + "11");
  EXPECT_EQ(First("nvcc -ccbin env/bin/g++-9 -c a.cu"), Option + "9.5");
  write("env/bin/gcc");
  EXPECT_EQ(First("nvcc -ccbin=env/bin -c a.cu"), Option + "11");
  EXPECT_EQ(First("clang++ --gcc-toolchain=env -c a.cu"), Option + "11");
  write("env/" + Target + "/sysroot/usr/include/stdio.h");
  EXPECT_EQ(relative(unit("env/bin/gcc -c a.c").Flags.back()),
            "--sysroot=env/" + Target + "/sysroot");
}

TEST_F(CompileCommand, InstalledPackagesAreLibraryCode) {
  write("env/conda-meta/history");
  EXPECT_EQ(flags(unit("c++ -Iinclude -Ivenv/site-packages/torch/include "
                       "-isystem env/include -Ienv/include/ATen -c a.cc")),
            "-Iinclude|-isystemvenv/site-packages/torch/include|"
            "-isystemenv/include|-isystemenv/include/ATen");
  EXPECT_EQ(
      flags(unit("c++ -Isite-packages/p/include -c site-packages/p/a.cc")),
      "-Isite-packages/p/include");
}

TEST_F(CompileCommand, ListsAndHostOptionsAreOpened) {
  EXPECT_EQ(flags(unit(R"(nvcc -c a.cu -DA,B=1\\,2 -I=i,j -isystem=/s )"
                       R"(-Xcompiler "-fPIC -DC",-UD --pre-include p.h)")),
            "-DA|-DB=1,2|-Ii|-Ij|-isystem/s|-DC|-UD|-includep.h");
  EXPECT_EQ(flags(unit("g++ -c a.cc -D A=1,2 -Wp,-DB,-MD,a.d -I i")),
            "-DA=1,2|-DB|-Ii");
}

TEST_F(CompileCommand, DeviceDebugTakesNoValue) {
  Unit U = unit("nvcc -G -DA -c a.cu");
  EXPECT_TRUE(U.DeviceDebug);
  EXPECT_EQ(flags(U), "-DA");
}

TEST_F(CompileCommand, NothingThatRunsOrWritesReachesTheParser) {
  EXPECT_EQ(flags(unit("clang++ -c a.cc -fplugin=p.so -Xclang -load -Xclang "
                       "p.so -MD -MF a.d -ftime-trace --config=c -B b")),
            "");
}

TEST_F(CompileCommand, TheValueOfAnUnknownOptionIsNoSource) {
  EXPECT_EQ(relative(unit("nvcc --newer 4 -Xcudafe b.cu -x cu -c a.cc").Source),
            "a.cc");
}

TEST_F(CompileCommand, AProcessorThatClangWouldRefuseIsLeftOut) {
  EXPECT_EQ(
      flags(unit("cc -c a.c -march=none -mtune=none -march=native -mfma")),
      "-march=native|-mfma");
}

TEST_F(CompileCommand, Languages) {
  write("a.inc");
  EXPECT_EQ(unit("nvcc -c a.cpp -x cu").Lang, Language::Cuda);
  EXPECT_EQ(unit("nvcc -x=cu -c a.inc").Lang, Language::Cuda);
  EXPECT_EQ(unit("nvcc -c a.cpp").Lang, Language::Cxx);
  EXPECT_EQ(unit("gcc -c a.c").Lang, Language::C);
  EXPECT_EQ(unit("g++ -c a.c").Lang, Language::Cxx);
  EXPECT_EQ(unit("g++ -x c++ -c a.cu").Lang, Language::Cxx);
  EXPECT_EQ(unit("nvcc -std=c++17 -c a.c").Standard, "");
  EXPECT_EQ(unit("nvcc --std c++20 -c a.cu").Standard, "c++20");
}

TEST_F(CompileCommand, Modules) {
  EXPECT_TRUE(unit("nvcc -fatbin a.cu").IsLoadedModule);
  Unit Ptx = unit("nvcc -dc -ptx a.cu");
  EXPECT_TRUE(Ptx.IsLoadedModule && Ptx.StopsAtIntermediate);
}

TEST_F(CompileCommand, OptionsFiles) {
  write("one.rsp", "\xEF\xBB\xBF-I\"a b\"\r\n--options-file two.rsp\r\n");
  write("two.rsp", "-DA");
  EXPECT_EQ(flags(unit("nvcc -optf=one.rsp -c a.cu")), "-Ia b|-DA");
  EXPECT_EQ(flags(unit("c++ @two.rsp @a.cc.o.modmap -c a.cc")), "-DA");
  write("two.rsp", "@one.rsp");
  EXPECT_THAT(tryScript("nvcc @one.rsp"),
              HasSubstr("one.rsp' includes itself"));
  EXPECT_THAT(tryScript("nvcc @gone.rsp"),
              HasSubstr("gone.rsp': No such file"));
}

TEST_F(CompileCommand, LaunchersAndLogsAreSeenThrough) {
  for (std::string Before :
       {"ccache", "A=1 env B=2 sccache", "nice -n 10", "[3/9]", "+",
        "cmake -E env A=1", "python3 wrap.py", "libtool --mode=compile",
        "timeout 5m", "env -u CPATH", "srun -n1", "conda run -n gpu",
        "/usr/bin/time -o t.txt", "2026-01-01T00:00:00Z"})
    EXPECT_TRUE(unit(Before + " /bin/nvcc-13 -c a.cu").ByNvcc) << Before;
  EXPECT_EQ(relative(unit("sh -c 'cd d && nvcc -c a.cu'").Source), "d/a.cu");
}

TEST_F(CompileCommand, WhatSeemsToCompileIsReadOrNamed) {
  write("a.cu");
  for (std::string Line :
       {"ls *.cu | xargs nvcc -c", "ls | xargs nvcc a.cu -o a",
        "find . -name '*.cu' -exec nvcc -c {} ';'", "find . -exec nvcc {} +",
        "$NOT_SET -c a.cu", "$(ask) a.cu", "nvcc $(cat absent) a.cu",
        "nvcc a.cu $(find src -name '*.cu')", "ssh host 'nvcc -c a.cu'",
        "python3 -c \"os.system('nvcc a.cu')\"", "./build.py a.cu -o a",
        "ask | sh", "if ask; then F=-dc; fi; nvcc $F -c a.cu",
        "ask && export NVCC_APPEND_FLAGS=-G; nvcc -c a.cu",
        "if ask; then nvcc -c a.cu; else nvcc -dc a.cu; fi"}) {
    ASSERT_EQ(tryScript("cc -c b.c\n" + Line), "") << Line;
    EXPECT_EQ(P.Units.size(), 1U) << Line;
    ASSERT_FALSE(P.Unread.empty()) << Line;
    EXPECT_THAT(P.Unread[0].Reason, HasSubstr("in line 2 of")) << Line;
  }
}

TEST_F(CompileCommand, ScriptsThatTheBuildRunsAreFollowed) {
  write("env.sh", "NV='nvcc -DA'\n");
  write("wrap", "#!/bin/sh\nexec nvcc -DA \"$@\"\n");
  write("all.sh", "cd \"$(dirname \"$0\")\"\nnvcc -DA -c a.cu\n");
  for (StringRef Script :
       {". ./env.sh; $NV -c a.cu", "./wrap -c a.cu", "bash -e all.sh",
        "nice ./all.sh", "eval 'nvcc -DA -c a.cu'",
        "bash -lc 'nvcc -DA -c $0' a.cu",
        "env NVCC_APPEND_FLAGS=-DA nvcc -c a.cu",
        "NV=$(which nvcc); $NV -DA -c a.cu"})
    EXPECT_EQ(flags(unit(Script)), "-DA") << Script.str();
}

TEST_F(CompileCommand, ASubMakeThatPrintsNoFolderIsFoundByItsFiles) {
  write("lib/a.cu");
  write("main.cu");
  EXPECT_THAT(
      targets("make -sC lib\nmake -C lib\nnvcc -c a.cu\nar rcs liba.a a.o\n"
              "nvcc main.cu lib/liba.a -o app"),
      ElementsAre("archive lib/liba.a: lib/a.cu",
                  "exe app: main.cu lib/liba.a"));
  write("a.cu");
  EXPECT_THAT(tryScript("cd lib && make\nnvcc -c a.cu"),
              HasSubstr("its folder, which make prints with -w, is not known"));
}

TEST_F(CompileCommand, WrappersAndHpcCompilersReadCxxAsCuda) {
  for (StringRef Script :
       {"nvcc_wrapper -Werror -c a.cpp", "nvc++ -cuda -c a.cpp",
        "kokkos_launch_compiler nvcc_wrapper c++ c++ -DKOKKOS_DEPENDENCE -c "
        "a.cpp"})
    EXPECT_EQ(unit(Script).Lang, Language::Cuda) << Script.str();
  for (StringRef Script :
       {"nvcc_wrapper --host-only -c a.cpp", "nvc++ -c a.cpp",
        "kokkos_launch_compiler nvcc_wrapper c++ c++ -c a.cpp"})
    EXPECT_EQ(unit(Script).Lang, Language::Cxx) << Script.str();
  EXPECT_EQ(flags(unit("nvcc_wrapper -DA=1,2 -c a.cpp")), "-DA=1,2");
  EXPECT_THAT(unit("nvc++ -cuda -gpu=cc80,nordc -c a.cpp").Archs,
              ElementsAre(GpuArch{80}));
}

TEST_F(CompileCommand, OptionsThatChangeEachOther) {
  EXPECT_TRUE(unit("nvcc -dlto -rdc=false -c a.cu").Relocatable);
  EXPECT_TRUE(unit("nvcc -G -dopt=on -c a.cu").optimisesDeviceCode());
  EXPECT_EQ(flags(unit("nvcc -default-stream per-thread -default-stream legacy "
                       "-c a.cu")),
            "");
}

TEST_F(CompileCommand, OtherCommandsCompileNothing) {
  EXPECT_THAT(
      tryScript("echo nvcc -c a.cu\ngrep -c word a.cu\nnvcc -M a.cu\n"
                "g++ -E a.cc\ng++ -x c++-header -c a.h\nnvcc -V\n"
                "gcc -c /t/tmpxft_1_a.cudafe1.cpp\nCompiling with nvcc a.cu\n"
                "gen.py -o a.cu\nmoc a.cpp -o a.moc\nclang-format -i a.cu"),
      HasSubstr("nothing to check"));
}

TEST_F(CompileCommand, WhatWasGuessedOrLeftOutIsSaid) {
  EXPECT_TRUE(unit("mycc -dc a.cu -o a.o `config --cflags`").Relocatable);
  EXPECT_THAT(P.Notes, ElementsAre(HasSubstr("'config --cflags' was not run"),
                                   HasSubstr("'mycc' is not a known compiler"),
                                   HasSubstr("no link commands")));
}

TEST_F(CompileCommand, TheToolkitIsTheCompilersOwn) {
  addToolkit("old/targets/x86_64-linux", 12040);
  Input.CudaPath.clear();
  Unit Old = unit("old/bin/nvcc a.cu");
  EXPECT_EQ(Old.Cuda.Version, 12040U);
  EXPECT_THAT(Old.Archs, ElementsAre(GpuArch{52}));
  EXPECT_FALSE(Old.StaticTemplateStubs || Old.HiddenKernels);
  EXPECT_THAT(P.Notes, IsEmpty());
  write("bin/nvcc", "#!/bin/sh\nexec " + Root + "/old/bin/nvcc \"$@\"\n");
  EXPECT_EQ(unit("bin/nvcc a.cu").Cuda.Version, 12040U);
  EXPECT_EQ(unit("clang++ --cuda-path=old a.cu").Cuda.Version, 12040U);
  EXPECT_EQ(flags(unit("c++ -Isdk/include a.cc")), "-isystemsdk/include");
}

TEST_F(CompileCommand, DefaultsOfCuda13) {
  Unit U = unit("nvcc -c a.cu");
  EXPECT_TRUE(U.StaticTemplateStubs && U.HiddenKernels);
  EXPECT_FALSE(unit("nvcc -dc a.cu").StaticTemplateStubs);
  EXPECT_FALSE(unit("nvcc -arch=sm_20 -c a.cu").StaticTemplateStubs);
  EXPECT_FALSE(unit("nvcc -static-global-template-stub=false -c a.cu")
                   .StaticTemplateStubs);
}

TEST_F(CompileCommand, HostCodeGetsAToolkitInPlaceOfOneThatIsNotHere) {
  Unit U = unit("c++ -Igone/cuda-11.8/include -Igone/include -c a.cc");
  EXPECT_EQ(flags(U), "-Igone/include");
  EXPECT_EQ(U.Cuda.Version, 13000U);
  EXPECT_EQ(unit("c++ -c a.cc").Cuda.Version, 0U);
}

TEST_F(CompileCommand, TheProjectsOwnHeadersAreNeverLibraryCode) {
  EXPECT_EQ(flags(unit("c++ -isystem include -isystem /other -I/usr/include "
                       "-c src/a.cc")),
            "-isystem/other|-Iinclude");
}

} // namespace
} // namespace culint
