#include "Models/TorchTypes.h"

#include "llvm/ADT/STLExtras.h"

namespace culint {

namespace {

struct TorchType {
  int64_t Number;
  StringLiteral InCpp, InPython;
};

constexpr TorchType Types[] = {{0, "unsigned char", "uint8"},
                               {1, "signed char", "int8"},
                               {2, "short", "int16"},
                               {3, "int", "int32"},
                               {4, "long", "int64"},
                               {5, "c10::Half", "float16"},
                               {6, "float", "float32"},
                               {7, "double", "float64"},
                               {9, "c10::complex<float>", "complex64"},
                               {10, "c10::complex<double>", "complex128"},
                               {11, "bool", "bool"},
                               {15, "c10::BFloat16", "bfloat16"},
                               {23, "c10::Float8_e5m2", "float8_e5m2"},
                               {24, "c10::Float8_e4m3fn", "float8_e4m3fn"}};

StringRef findType(function_ref<bool(const TorchType &)> Matches) {
  const TorchType *Own = llvm::find_if(Types, Matches);
  return Own == std::end(Types) ? "" : StringRef(Own->InPython);
}

} // namespace

StringRef torchTypeNamed(StringRef Spelling) {
  Spelling.consume_front("const ");
  return findType(
      [&](const TorchType &Each) { return Each.InCpp == Spelling; });
}

StringRef torchTypeNumbered(int64_t Number) {
  return findType([&](const TorchType &Each) { return Each.Number == Number; });
}

bool isTorchTensor(StringRef Type) {
  Type = Type.rtrim('&');
  Type.consume_back(" const");
  return Type == "at::Tensor";
}

bool isOptional(StringRef Type) {
  return Type.starts_with("std::optional<") ||
         Type.starts_with("c10::optional<");
}

} // namespace culint
