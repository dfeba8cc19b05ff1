"""HTTP and WebSockets: the listeners, and the rules that hold on every request."""
