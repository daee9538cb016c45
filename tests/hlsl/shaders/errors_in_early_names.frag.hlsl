struct Later;
Later make();
void take(Later later) {}  // error: a parameter cannot have the type 'Later'

void main() {
    make();  // error: 'Later' must be defined before this call
    struct Unknown unknown;  // error: a variable cannot have the type 'Unknown'
}
