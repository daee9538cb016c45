// A continue construct may not hold a block that just ends.
// expect 0: i32 3
@group(0) @binding(0) var<storage, read_write> turns: i32;

@compute @workgroup_size(1)
fn main() {
    loop {
        turns++;
        continuing {
            loop {
                if turns > 1 { break; } else { break; }
            }
            break if turns == 3;
        }
    }
}
