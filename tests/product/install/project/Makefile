CC = nvcc
FLAGS = -std=c++17 -O3 -arch=sm_80 -rdc=true -Xcompiler -Wall

app: app.o scale.o
	$(CC) $(FLAGS) $^ -o $@

%.o: %.cu
	$(CC) $(FLAGS) -MMD -MP -c $< -o $@

-include *.d
