nvcc -rdc=true -c store.cu -o store.o
nvcc -c main.cu -o main.o
nvcc -dlink store.o -o dlink.o
g++ main.o store.o dlink.o -lcudart_static -ldl -lpthread -lrt -o app
