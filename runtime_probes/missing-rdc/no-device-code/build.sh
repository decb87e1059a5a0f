nvcc -rdc=true -c main.cu -o main.o
g++ -c cube.cpp -o cube.o
nvcc main.o cube.o -o app
