#include "Probe/Gpu.h"

#include "Support/Error.h"

#include <dlfcn.h>

namespace culint::probe {
namespace {

/// From CUdevice_attribute in cuda.h, which culint is built without.
enum Attribute : uint8_t {
  CapabilityMajor = 75,
  CapabilityMinor = 76,
  PageableMemoryAccess = 88,
};

/// One of NVIDIA's C libraries, whose functions return zero for success. It is
/// never unloaded, since it may have started threads.
class Library {
public:
  explicit Library(const char *File) : Handle(dlopen(File, RTLD_LAZY)) {}

  explicit operator bool() const { return Handle != nullptr; }

  template <class... Parameters>
  int call(const char *Function, Parameters... Arguments) const {
    void *Address = Handle ? dlsym(Handle, Function) : nullptr;
    if (!Address)
      return -1;
    return reinterpret_cast<int (*)(Parameters...)>(Address)(Arguments...);
  }

private:
  void *Handle;
};

using TextBuffer = std::array<char, 256>;
constexpr int TextLength = TextBuffer().size() - 1;

std::string driverVersion(const Library &Cuda) {
  Library Management("libnvidia-ml.so.1");
  if (Management.call("nvmlInit_v2") == 0) {
    TextBuffer Version = {};
    int Status = Management.call("nvmlSystemGetDriverVersion", Version.data(),
                                 unsigned{TextLength});
    Management.call("nvmlShutdown");
    if (Status == 0)
      return Version.data();
  }
  int Version = 0;
  Cuda.call("cuDriverGetVersion", &Version);
  return formatv("for CUDA {0}.{1}", Version / 1000, Version % 1000 / 10);
}

} // namespace

Expected<Gpu> findGpu() {
  Library Cuda("libcuda.so.1");
  if (!Cuda)
    return makeError("no NVIDIA driver is installed");
  int Device = 0;
  int Status = Cuda.call("cuInit", 0U);
  if (Status == 0)
    Status = Cuda.call("cuDeviceGet", &Device, 0);
  if (Status != 0) {
    const char *Name = nullptr;
    Cuda.call("cuGetErrorName", Status, &Name);
    return makeError("the driver answers " +
                     (Name ? Name : std::to_string(Status)));
  }

  auto Get = [&](Attribute Which) {
    int Value = 0;
    Cuda.call("cuDeviceGetAttribute", &Value, int{Which}, Device);
    return Value;
  };
  TextBuffer Name = {};
  Cuda.call("cuDeviceGetName", Name.data(), TextLength, Device);
  return Gpu{
      .Name = Name.data(),
      .Arch = formatv("sm_{0}{1}", Get(CapabilityMajor), Get(CapabilityMinor)),
      .Driver = driverVersion(Cuda),
      .PageableAccess = Get(PageableMemoryAccess) != 0};
}

} // namespace culint::probe
