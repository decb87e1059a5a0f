#pragma once

template <typename T> void tabulate(T *table, int count);
