// A number of quarter turns and the rest of an angle. It is returned as one integer, since a
// struct would go through memory and give every kernel that takes a sine a stack.
typedef union {
    struct {
        double rest;
        long quarters;
    };
    unsigned __int128 packed;
} ReducedAngle;

unsigned __int128 __reduce_large_angle(double x);
