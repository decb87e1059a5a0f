#pragma once

__device__ float drag(float speed);
