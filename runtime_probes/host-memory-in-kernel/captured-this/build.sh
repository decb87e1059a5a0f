nvcc -std=c++17 --extended-lambda -c main.cu -o main.o
nvcc main.o -o app
