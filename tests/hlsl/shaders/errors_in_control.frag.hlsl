layout(bindng = 1) Texture2D misspelt;  // error: unknown layout qualifier
Texture2D twice : register(t0, t1);  // error: is not a register

float coarse(min16float x) { return 1; }
float coarse(min10float x) { return 2; }
float unclear(min10float x) { return coarse(x * 2); }  // error: cast this argument

[[vk::stencil_ref_unchanged_back]]  // error: needs 'vk::early_and_late_tests'
[[vk::stencil_ref_unchanged_front]]
[[vk::stencil_ref_less_equal_front]]  // error: cannot go with
void main(int choice : CHOICE) {
    switch (choice) {
    case 0:
        if (choice) { case 1: break; }  // error: in no 'if' or loop
        { case 0: break; }  // error: already has 'case 0'
    }
    { default: ; }  // error: must be in a 'switch'
}
