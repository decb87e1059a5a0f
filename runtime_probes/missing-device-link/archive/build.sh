nvcc -rdc=true -c answer.cu -o answer.o
ar rcs libanswer.a answer.o
g++ -c main.cpp -o main.o
g++ main.o libanswer.a -lcudart_static -ldl -lpthread -lrt -o app
