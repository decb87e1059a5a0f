// A stand-in for as much of PyTorch as the tests use. The models go by
// qualified names and signatures, so those are PyTorch's. Nothing here can be
// linked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace c10 {

enum class ScalarType : int8_t { Int = 3, Long = 4, Float = 6, Double = 7 };
enum class DeviceType : int8_t { CPU, CUDA };
enum class MemoryFormat : int8_t { Contiguous };
constexpr ScalarType kInt = ScalarType::Int, kLong = ScalarType::Long,
                     kFloat = ScalarType::Float, kDouble = ScalarType::Double;
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;

struct Device {
  Device(DeviceType Type, int8_t Index = -1) : Type(Type), Index(Index) {}
  DeviceType Type;
  int8_t Index;
};

template <class T> class ArrayRef {
public:
  constexpr ArrayRef(const T &One) : Data(&One), Length(1) {}
  constexpr ArrayRef(const std::initializer_list<T> &All)
      : Data(All.begin()), Length(All.size()) {}
  constexpr size_t size() const { return Length; }
  constexpr const T &operator[](size_t Index) const { return Data[Index]; }

private:
  const T *Data;
  size_t Length;
};
using IntArrayRef = ArrayRef<int64_t>;
template <class T> bool operator==(ArrayRef<T> First, ArrayRef<T> Second);

struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType Type);
  template <class... Parts> TensorOptions device(Parts &&...Where) const;
  TensorOptions dtype(std::optional<ScalarType> Type) const;

private:
  int16_t Settings[4];
};
TensorOptions dtype(ScalarType Type);

namespace detail {
[[noreturn]] void torchCheckFail(const char *Function, const char *File,
                                 uint32_t Line, const char *Message);
} // namespace detail

template <class Function, Function *Address>
struct CompileTimeFunctionPointer {};

} // namespace c10

namespace at {

using namespace c10;

template <class T, size_t Rank, class Index> class TensorAccessor {
public:
  __host__ __device__ TensorAccessor(T *Data, const Index *Sizes,
                                     const Index *Strides)
      : Data(Data), Sizes(Sizes), Strides(Strides) {}
  __host__ __device__ Index size(Index Axis) const { return Sizes[Axis]; }
  __host__ __device__ decltype(auto) operator[](Index At) const {
    if constexpr (Rank == 1)
      return Data[Strides[0] * At];
    else
      return TensorAccessor<T, Rank - 1, Index>(Data + Strides[0] * At,
                                                Sizes + 1, Strides + 1);
  }

private:
  T *Data;
  const Index *Sizes, *Strides;
};

template <class T, size_t Rank, class Index> class GenericPackedTensorAccessor {
public:
  __host__ __device__ Index size(Index Axis) const { return Sizes[Axis]; }
  __device__ decltype(auto) operator[](Index At) const {
    return TensorAccessor<T, Rank, Index>(Data, Sizes, Strides)[At];
  }

private:
  T *Data;
  Index Sizes[Rank], Strides[Rank];
};
template <class T, size_t Rank>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, Rank, int32_t>;
template <class T, size_t Rank>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, Rank, int64_t>;

class TensorBase {
public:
  TensorBase();
  TensorBase(const TensorBase &Other);
  ~TensorBase();
  TensorBase &operator=(const TensorBase &Other);

  int64_t dim() const;
  int64_t numel() const;
  int64_t size(int64_t Axis) const;
  int64_t stride(int64_t Axis) const;
  IntArrayRef sizes() const;
  ScalarType scalar_type() const;
  TensorOptions options() const;
  bool is_cuda() const;
  void *data_ptr() const;
  template <class T> T *data_ptr() const;
  template <class T, size_t Rank>
  TensorAccessor<T, Rank, int64_t> accessor() const &;
  template <class T, size_t Rank>
  PackedTensorAccessor32<T, Rank> packed_accessor32() const &;
  template <class T, size_t Rank>
  PackedTensorAccessor64<T, Rank> packed_accessor64() const &;

private:
  struct Body *Shared;
};

class Tensor : public TensorBase {
public:
  Tensor();
  Tensor(const Tensor &Other);
  Tensor &operator=(const Tensor &Other);

  Tensor contiguous(MemoryFormat Format = MemoryFormat::Contiguous) const;
  Tensor cpu() const;
  Tensor cuda() const;
  Tensor new_zeros(IntArrayRef Sizes, TensorOptions Options = {}) const;
  Tensor view(IntArrayRef Sizes) const;
};

} // namespace at

#define STAND_IN_FACTORIES                                                     \
  Tensor empty(IntArrayRef Sizes, TensorOptions Options = {},                  \
               std::optional<MemoryFormat> Format = std::nullopt);             \
  Tensor zeros(IntArrayRef Sizes, TensorOptions Options = {});                 \
  Tensor empty_like(const Tensor &Like, TensorOptions Options = {},            \
                    std::optional<MemoryFormat> Format = std::nullopt);        \
  Tensor zeros_like(const Tensor &Like, TensorOptions Options = {},            \
                    std::optional<MemoryFormat> Format = std::nullopt);

namespace at {
STAND_IN_FACTORIES
} // namespace at

namespace torch {

using namespace at;
STAND_IN_FACTORIES

class Library {
public:
  template <class Schema> Library &def(Schema &&Text) &;
  template <class Name, class Function>
  Library &def(Name &&Called, Function &&Body) &;
  template <class Name, class Function>
  Library &impl(Name Called, Function &&Body) &;
};

namespace detail {
struct TorchLibraryInit {
  TorchLibraryInit(void (*Define)(Library &));
};
} // namespace detail

} // namespace torch

namespace pybind11 {
class module_ {
public:
  template <class Function, class... Extra>
  module_ &def(const char *Name, Function &&Body, const Extra &...More);
};
} // namespace pybind11

namespace detail {
inline at::ScalarType scalar_type(at::ScalarType Type) { return Type; }
} // namespace detail

#define TORCH_CHECK(Holds, ...)                                                \
  if (!(Holds))                                                                \
  ::c10::detail::torchCheckFail(__func__, __FILE__, __LINE__, #Holds)

#define STAND_IN_CASE(Tag, Type, ...)                                          \
  case at::ScalarType::Tag: {                                                  \
    using scalar_t = Type;                                                     \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_FLOATING_TYPES(Type, Name, ...)                            \
  [&] {                                                                        \
    switch (::detail::scalar_type(Type)) {                                     \
      STAND_IN_CASE(Double, double, __VA_ARGS__)                               \
      STAND_IN_CASE(Float, float, __VA_ARGS__)                                 \
    default:                                                                   \
      ::c10::detail::torchCheckFail(__func__, __FILE__, __LINE__, Name);       \
    }                                                                          \
  }()

#define TORCH_FN(Function)                                                     \
  ::c10::CompileTimeFunctionPointer<decltype(Function), Function>()

#define STAND_IN_LIBRARY(Name, Variable)                                       \
  static void define_##Name(torch::Library &);                                 \
  static const torch::detail::TorchLibraryInit Init_##Name(define_##Name);     \
  void define_##Name(torch::Library &Variable)
#define TORCH_LIBRARY(Name, Variable) STAND_IN_LIBRARY(Name, Variable)
#define TORCH_LIBRARY_IMPL(Name, Key, Variable)                                \
  STAND_IN_LIBRARY(Name##_##Key, Variable)

#define PYBIND11_MODULE(Name, Variable)                                        \
  static void define_##Name(pybind11::module_ &);                              \
  extern "C" void PyInit_##Name() {                                            \
    pybind11::module_ Module;                                                  \
    define_##Name(Module);                                                     \
  }                                                                            \
  void define_##Name(pybind11::module_ &Variable)
