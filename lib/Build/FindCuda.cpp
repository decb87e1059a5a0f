// CMake's old FindCUDA module compiles each file by running a script that it
// has generated. The script opens with plain set() lines that hold the whole
// nvcc command.

#include "Build/Readers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace culint {
namespace {

using List = std::vector<std::string>;

void appendItems(StringRef Argument, List &Items) {
  for (StringRef Item : llvm::split(Argument, ';'))
    if (!Item.empty())
      Items.push_back(Item.str());
}

/// The items of the arguments in \p Text, which end at a closing parenthesis.
List readList(StringRef Text) {
  List Items;
  if (Text.consume_front("[==[")) {
    appendItems(Text.split("]==]").first, Items);
    return Items;
  }
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  SmallVector<const char *> Arguments;
  llvm::cl::TokenizeGNUCommandLine(Text.split(") #").first.rtrim(")\r"), Saver,
                                   Arguments);
  for (StringRef Argument : Arguments)
    appendItems(Argument, Items);
  return Items;
}

} // namespace

std::vector<std::string> readFindCudaScript(StringRef Script,
                                            StringRef Configuration) {
  StringMap<List> Variables;
  for (StringRef Line : llvm::split(Script, '\n'))
    if (Line.consume_front("set(")) {
      auto [Variable, Value] = Line.split(' ');
      Variables.try_emplace(Variable, readList(Value));
    }
  List Arguments = Variables["CUDA_NVCC_EXECUTABLE"];
  if (Arguments.empty())
    return {};

  auto Add = [&](const Twine &Variable, StringRef Prefix = "") {
    for (const std::string &Item : Variables.lookup(Variable.str()))
      Arguments.push_back(Prefix.str() + Item);
  };
  std::string Suffix = Configuration.empty() ? "DEBUG" : Configuration.upper();
  Add("source_file");
  Add("cuda_language_flag");
  Add("format_flag");
  Add("generated_file_internal", "-o=");
  Add("nvcc_flags");
  Add("CUDA_NVCC_COMPILE_DEFINITIONS", "-D");
  Add("CMAKE_HOST_FLAGS", "-Xcompiler=");
  Add("CMAKE_HOST_FLAGS_" + Suffix, "-Xcompiler=");
  Add("CUDA_NVCC_FLAGS");
  Add("CUDA_NVCC_FLAGS_" + Suffix);
  Arguments.emplace_back("-DNVCC");
  Add("CUDA_NVCC_INCLUDE_DIRS", "-I");
  return Arguments;
}

} // namespace culint
