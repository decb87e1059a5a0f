nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c answer.cu -o answer.o
nvcc -dlink main.o -o dlink.o
g++ main.o answer.o dlink.o -lcudart_static -ldl -lpthread -lrt -o app
