nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c cube.cu -o cube.o
nvcc -dlink cube.o -o cube_link.o
nvcc -dlink main.o -o dlink.o
g++ main.o cube.o dlink.o cube_link.o -lcudart_static -ldl -lpthread -lrt -o app
