// Ends each generated program: prints the answer of each of EACH_CHOICE on both sides.
#define COUNT_ONE(choice) +1
#define STORE(choice) *next++ = choice::answer();
enum { CHOICE_COUNT = 0 EACH_CHOICE(COUNT_ONE) };

BOTH void print_answers(const char *side, Answer *answers)
{
    Answer *next = answers;
    EACH_CHOICE(STORE)
    for (int i = 0; i < CHOICE_COUNT; i++)
        printf("%s %d %lx\n", side, i, answers[i]);
}

#ifdef __CUDACC__
__device__ Answer device_answers[CHOICE_COUNT];
__global__ void answer_on_device()
{
    print_answers("device", device_answers);
}
#endif

int main()
{
    static Answer host_answers[CHOICE_COUNT];
    print_answers("host", host_answers);
#ifdef __CUDACC__
    answer_on_device<<<1, 1>>>();
    return cudaDeviceSynchronize();
#endif
}
