"""Particles: what an effect is made of, and the pool of those alive. talos/render draws them."""
