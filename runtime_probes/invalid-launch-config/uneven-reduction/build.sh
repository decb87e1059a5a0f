nvcc -c main.cu -o main.o
nvcc main.o -o app
