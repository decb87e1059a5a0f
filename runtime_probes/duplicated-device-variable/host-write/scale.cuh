static __constant__ int Scale;

void setScale(int Value);
