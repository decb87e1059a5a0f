nvcc -c main.cu -o main.o
nvcc main.o -lcublas -o app
