nvcc -c main.cu -o main.o
g++ -c answer.cpp -o answer.o
nvcc -c store.cu -o store.o
ar rcs libstore.a store.o
ar rcs libanswer.a answer.o
g++ main.o libstore.a libanswer.a -lcudart_static -ldl -lpthread -lrt -o app
