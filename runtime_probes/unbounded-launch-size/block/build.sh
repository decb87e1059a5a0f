nvcc -Xcompiler -fPIC -c run.cu -o run.o
nvcc -shared run.o -o librun.so
g++ -c main.cpp -o main.o
g++ main.o -ldl -o app
