// Squares numbers on the GPU through the CUDA runtime. Plain enough for CUDA 8.
#include <cstdio>
#include <cstdlib>

enum { COUNT = 4096, BLOCK = 256 };

__global__ void square(int *numbers)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    numbers[i] *= numbers[i];
}

static void require(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "CUDA error %d: %s\n", (int)error, cudaGetErrorString(error));
    exit(1);
}

int main()
{
    static int numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
    cudaDeviceProp properties;
    require(cudaGetDeviceProperties(&properties, 0));
    printf("wslcuda:device %s\n", properties.name);

    int *on_gpu = NULL;
    require(cudaMalloc(&on_gpu, sizeof numbers));
    require(cudaMemcpy(on_gpu, numbers, sizeof numbers, cudaMemcpyHostToDevice));
    square<<<COUNT / BLOCK, BLOCK>>>(on_gpu);
    require(cudaGetLastError());
    require(cudaMemcpy(numbers, on_gpu, sizeof numbers, cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int i = 0; i < COUNT; i++)
        wrong += numbers[i] != i * i;
    printf("wslcuda:results %d\nwslcuda:wrong %d\nwslcuda:stage done\n", COUNT, wrong);
    return 0;
}
