"""What runs inside the child: it parses, loads and calls student code, and judges nothing."""
