"""What can be measured of a rig and its clips: feet, ground speeds, seams and pops. None of it is saved."""
