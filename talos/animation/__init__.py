"""Animation: rigs, their clips, and the state machines that blend them. talos/render draws the poses."""
