CFLAGS = -std=c11 -O2 -Wall -I include

submission.so: host.c support.h
	$(CC) $(CFLAGS) -shared -fPIC host.c -o $@ -lOpenCL
