template <class T> int squareOnGpu(T X);
