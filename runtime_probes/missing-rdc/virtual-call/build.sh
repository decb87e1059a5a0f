nvcc -c main.cu -o main.o
nvcc -c square.cu -o square.o
nvcc main.o square.o -o app
