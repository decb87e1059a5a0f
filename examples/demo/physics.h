#pragma once

/// Slows each of the `count` speeds on the device by one time step.
void step(float *speeds, int count);

/// Multiplies each of the `count` values on the device by `factor`.
template <typename T> void scale(T *values, int count, T factor);
