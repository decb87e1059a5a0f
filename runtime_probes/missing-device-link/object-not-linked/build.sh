nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c cube.cu -o cube.o
nvcc -dlink main.o cube.o -o dlink.o
g++ main.o dlink.o -lcudart_static -ldl -lpthread -lrt -o app
