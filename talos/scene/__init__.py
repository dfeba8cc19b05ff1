"""Project, scene and prefab documents: their shapes, and reading them with every mistake named."""
