nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c cube.cu -o cube.o
g++ main.o cube.o -lcudart_static -ldl -lpthread -lrt -o app
