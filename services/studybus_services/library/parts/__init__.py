"""Reading passages into typed parts. The parts are derived when an agent asks, and never stored."""
