"""What is laid over an animator's pose, and hung from it: look-at, two-bone IK and entities attached to joints."""
