nvcc --default-stream per-thread -c main.cu -o main.o
nvcc main.o -o app
