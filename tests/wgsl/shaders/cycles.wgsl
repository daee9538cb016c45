const a = b;  // error: 'a' -> 'b' -> 'a'
const b = a;
struct Node { next: array<Node, 1> }  // error: 'Node' -> 'Node'
fn ping() { pong(); }  // error: 'ping' -> 'pong' -> 'ping'
fn pong() { ping(); }
