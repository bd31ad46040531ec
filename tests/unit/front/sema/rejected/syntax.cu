// Reading goes on after each of these.
__global__ void statements(int *out)
{
    int a = 1               // error: expected ';' after '1'
    out[0] = 2;
    out[1] = (a + ;         // error: expected ')'
    out[2] = a +* ;         // error: expected an expression before ';'
    break;                  // error: 'break' is not inside a loop or a switch
    case 1:;                // error: 'case' is not inside a switch
    switch (a) {
    case 2:                 // note: this is the earlier one
        a++;
    case 2:;                // error: the switch already has this case
    }
    unsigned float f;       // error: these keywords do not make a type
    out[3] = 09;            // error: octal
    out[4] = 1_km;          // error: '_km' is not a suffix
    return 1;               // error: returns void
}
__global__ void jump() { goto nowhere; } // error: there is no label 'nowhere'
struct Guard { __device__ ~Guard() {} };
__global__ void bypass()
{
    goto end;               // error: passes the initialisation of an object that has a destructor
    Guard guard;
end:;
}
struct Unfinished { int n; }
__global__ void swallowed(int *out) {} // error: expected a name before 'void'
__global__ int result() { return 0; }  // error: a __global__ function must return void
