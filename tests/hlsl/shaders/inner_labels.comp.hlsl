// expect 0: u32 111 110 100 1000 0 1
RWStructuredBuffer<uint> result;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint sum = 0;
    switch (id) {
    case 0: {
        sum += 1;
    case 1:
        sum += 10;
    }
    {
    case 2:
        sum += 100;
        break;
    }
    default:
        sum = 1000;
    }
    result[id] = sum;
    result[4] = __COUNTER__;
    result[5] = __COUNTER__;
}
