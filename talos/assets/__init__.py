"""What a game is drawn from: models, images, materials and colours. Nothing here needs OpenGL."""
