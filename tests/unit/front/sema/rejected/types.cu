// Conversions and operators that the language does not allow.
struct Point { float x, y; };
struct Meters { __device__ explicit Meters(float); };
enum class Colour { red };
class Account { int balance; };        // note: it is declared here
struct Shape { __device__ virtual int area() = 0; };
struct Unique { Unique(const Unique &) = delete; };
struct Opaque;
__constant__ int table[4];
__global__ void kernel(int *out, const int *in, Point p, Account account, Unique *unique, Opaque *opaque, int n)
{
    float *f = out;                    // error: cannot convert 'int *' to 'float *'
    out = in;                          // error: cannot convert 'const int *' to 'int *'
    in[0] = 1;                         // error: this has type 'const int', so it cannot be changed
    n + 1 = 2;                         // error: this is a value, not a variable
    out[0] = p + p;                    // error: '+' cannot be applied to 'Point' and 'Point'
    out[1] = p.x % 2;                  // error: '%' cannot be applied to 'float' and 'int'
    out[2] = Colour::red;              // error: cannot convert 'Colour' to 'int'
    Meters m = 1.0f;                   // error: cannot convert 'float' to 'Meters'
    int &r = 1;                        // error: a reference of type 'int &' cannot be bound to an rvalue
    Point q = {1, 2, 3};               // error: too many initialisers for 'Point'
    out[3] = account.balance;          // error: 'Account::balance' is private
    Shape shape;                       // error: abstract class 'Shape'
    Unique copy = *unique;             // error: is deleted
    out[4] = sizeof *opaque;           // error: 'Opaque' is an incomplete type
    int variable[n];                   // error: this is not a constant expression
    static_cast<float *>(out);         // error: static_cast cannot turn 'int *' into 'float *'
    table[0] = 1;                      // error: 'table' is __constant__
    __shared__ int zero = 0;           // error: a __shared__ variable cannot have an initialiser
    static int first = n;              // error: 'first' is static, so its initialiser must be constant
    constexpr int known = n;           // error: 'known' is constexpr, so its initialiser must be constant
    [] { return n; };                  // error: the lambda does not capture 'n'
    auto [x, y, z] = p;                // error: 'Point' has 2 parts, not 3
}
