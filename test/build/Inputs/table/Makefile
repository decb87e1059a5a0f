# Correct as it stands. FAULT=rdc, dlink or instantiation breaks it.
ifeq ($(FAULT),dlink)
LINK = $(CXX)
else
LINK = nvcc -arch=sm_80
endif

app: main.o lib/libtable.a
	$(LINK) main.o -Llib -ltable \
	  -lcudart -o $@
main.o: main.cpp
	nvcc -Iinclude -c $<
lib/libtable.a:
	$(MAKE) -C lib
