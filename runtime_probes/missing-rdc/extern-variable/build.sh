nvcc -c main.cu -o main.o
nvcc -c scale.cu -o scale.o
nvcc main.o scale.o -o app
