nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c cube.cu -o cube.o
nvcc main.o -o app
