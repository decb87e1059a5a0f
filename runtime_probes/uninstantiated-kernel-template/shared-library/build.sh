nvcc -Xcompiler -fPIC -c square.cu -o square.o
g++ -fPIC -c plugin.cpp -o plugin.o
nvcc -shared plugin.o square.o -o libplugin.so
g++ -c main.cpp -o main.o
g++ main.o -ldl -o app
