#include "cube.h"

HOST_DEVICE int cube(int X) { return X * X * X; }
