// MOCK_NO_DEVICE takes the GPU away, and MOCK_PAGEABLE lets it read pageable
// memory.
#include <stdio.h>
#include <stdlib.h>

int cuInit(unsigned Flags) { return getenv("MOCK_NO_DEVICE") ? 100 : 0; }

int cuGetErrorName(int Status, const char **Name) {
  *Name = "CUDA_ERROR_NO_DEVICE";
  return 0;
}

int cuDeviceGet(int *Device, int Ordinal) {
  *Device = Ordinal;
  return 0;
}

int cuDeviceGetName(char *Name, int Size, int Device) {
  snprintf(Name, Size, "Mock GPU");
  return 0;
}

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  if (Attribute == 75)
    *Value = 8;
  else if (Attribute == 76)
    *Value = 6;
  else if (Attribute == 88)
    *Value = getenv("MOCK_PAGEABLE") != NULL;
  else
    return 1;
  return 0;
}

int nvmlInit_v2(void) { return 0; }

int nvmlSystemGetDriverVersion(char *Version, unsigned Size) {
  snprintf(Version, Size, "1.2.3");
  return 0;
}
