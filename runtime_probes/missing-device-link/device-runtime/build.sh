nvcc -rdc=true -c main.cu -o main.o
nvcc -dlink main.o -o dlink.o
g++ main.o dlink.o -lcudart_static -ldl -lpthread -lrt -o app
