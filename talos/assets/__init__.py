"""What a game is drawn from: colours, materials and mesh geometry. Nothing here needs OpenGL."""
